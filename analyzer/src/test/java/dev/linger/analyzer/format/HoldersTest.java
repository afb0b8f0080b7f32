package dev.linger.analyzer.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Holder.Accuracy;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HoldersTest {
  private static final Report HEALTHY =
      Recorded.report(
          Recorded.healthy("a")
              .holding("org.db.Pool.idle", 9 << 20, Accuracy.COUNTED, "org.db.Link")
              .holding("com.shop.Catalog.ALL", 81 << 20, Accuracy.ESTIMATED, "com.shop.Product")
              .packages("com.shop"));

  @Test
  void aHealthyReportShowsHoldersWithEstimatesMarkedAndTheirShareOfTheHeap() {
    assertThat(TextReport.of(HEALTHY, Ink.PLAIN, 10))
        .startsWith("HEALTHY")
        .containsSubsequence(
            "~81 MB   81%        8,200  * com.shop.Catalog.ALL, 4,100 entries",
            "Product 81 MB",
            " 9.0 MB    9%        8,200    org.db.Pool.idle",
            "about 100 MB in 50,000 objects, which is 80% of the 125 MB of live heap",
            "add up to 90%");
  }

  @Test
  void reportAndHeapGiveTheSameHoldersLargestFirst() {
    JsonArray holders =
        json(Format.JSON.write(new HeapReport(HEALTHY, "", Optional.empty()), Ink.PLAIN, 1))
            .getAsJsonArray("holders");
    JsonObject first = holders.get(0).getAsJsonObject();

    assertThat(holders)
        .hasSize(2)
        .isEqualTo(json(Format.JSON.write(HEALTHY, Ink.PLAIN, 1)).get("holders"));
    assertThat(first.get("holder").getAsString()).isEqualTo("com.shop.Catalog.ALL");
    assertThat(first.get("rootPath")).hasToString("[\"static com.shop.Catalog.ALL\"]");
    assertThat(first.get("liveBytes").getAsLong()).isEqualTo(81 << 20);
    assertThat(first.get("objects").getAsLong()).isEqualTo(8_200);
    assertThat(first.get("estimated").getAsBoolean()).isTrue();
  }

  @Test
  void aReportGivesItsPoolsAndSaysWhichSourceRanAndWhy() {
    Report leaking = Recorded.report(Recorded.leaking("a"));
    JsonObject json = json(Format.JSON.write(leaking, Ink.PLAIN, 1));
    JsonObject heap = json.getAsJsonArray("pools").get(0).getAsJsonObject();

    assertThat(heap.get("name").getAsString()).isEqualTo("heap");
    assertThat(heap.get("limit").getAsLong()).isEqualTo(256 << 20);
    assertThat(heap.get("growthPerSecond").getAsDouble()).isBetween(650_000.0, 680_000.0);
    assertThat(heap.get("explainedPerSecond")).isEqualTo(heap.get("growthPerSecond"));
    assertThat(json.getAsJsonObject("profiler").get("source").getAsString()).isEqualTo("bytecode");
    for (Format format : List.of(Format.TEXT, Format.JSON, Format.HTML)) {
      assertThat(new String(format.write(leaking, Ink.PLAIN, 1), UTF_8))
          .contains("sampler is taken");
    }
  }

  @Test
  void withoutASearchThereIsARefusalAndNoEmptyHeap() {
    assertThatThrownBy(
            () ->
                Format.TEXT.write(
                    new HeapReport(Recorded.report(Recorded.healthy("a")), "", Optional.empty()),
                    Ink.PLAIN,
                    1))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("cutoff");
  }

  @ParameterizedTest
  @EnumSource(names = {"TEXT", "JSON", "HTML"})
  void aHoldersNameStaysText(Format format) {
    assertThat(
            new String(
                format.write(
                    new HeapReport(
                        Recorded.report(Recorded.hostile()), Recorded.HOSTILE, Optional.empty()),
                    Ink.COLOUR,
                    10),
                UTF_8))
        .contains("onerror")
        .doesNotContain("\033[2J", "\233{{", format == Format.TEXT ? ";\n\033" : "<img");
  }

  private static JsonObject json(byte[] bytes) {
    return JsonParser.parseString(new String(bytes, UTF_8)).getAsJsonObject();
  }
}
