package dev.linger.analyzer.format;

import static dev.linger.analyzer.Recorded.report;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatTest {
  private static final Report LEAKING = report(Recorded.leaking("a"));
  private static final Report HOSTILE = report(Recorded.hostile());

  private static String write(Format format, Report report) {
    return new String(format.write(report, Ink.PLAIN, 10), UTF_8);
  }

  @Test
  void jsonHasTheDocumentedShape() {
    JsonObject json = JsonParser.parseString(write(Format.JSON, LEAKING)).getAsJsonObject();
    JsonObject suspect = json.getAsJsonArray("suspects").get(0).getAsJsonObject();
    String[] shape = {
      "kind",
      "type",
      "liveBytes",
      "liveBytesLow",
      "liveBytesHigh",
      "growthBytesPerSecond",
      "stack",
      "rootPath"
    };

    assertThat(json.get("schema").getAsInt()).isEqualTo(1);
    assertThat(json.get("verdict").getAsString()).isEqualTo("leak");
    assertThat(suspect.keySet()).contains(shape);
    assertThat(json.getAsJsonArray("sites").get(1).getAsJsonObject().keySet()).contains(shape);
    assertThat(suspect.get("liveBytes").getAsLong()).isEqualTo(40_000_000);
    assertThat(suspect.get("reservedBytes").isJsonNull()).isTrue();
    assertThat(suspect.get("rootPath"))
        .hasToString(
            "[\"static com.shop.Sessions.OPEN\",\"java.util.HashMap.table\",\"java.util.HashMap$Node.value\"]");
  }

  @Test
  void theFirstSuspectFitsOneScreenWithTheApplicationsFramesPickedOut() {
    List<String> stack =
        IntStream.range(0, 64)
            .mapToObj(i -> (i < 20 ? "java.util.Deep.m" : "com.shop.App.m") + i + ":1")
            .toList();
    Recorded deep =
        Recorded.healthy("a")
            .growing(new Site(Category.HEAP, "byte[]", stack), "com.shop.App.ALL", 400);

    String screen = String.join("\n", write(Format.TEXT, report(deep)).lines().limit(24).toList());

    assertThat(screen)
        .startsWith("LEAK  App.ALL holds 38 MB")
        .contains(
            "static com.shop.App.ALL",
            "  java.util.Deep.m0:1",
            "... 19 frames",
            "* com.shop.App.m20:1",
            "fingerprint");
  }

  @Test
  void aLongPathKeepsItsRootAndItsLastFields() {
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      steps.add(
          new Step(
              "com.shop.Layer" + i, "next", i == 0 ? Step.Role.STATIC : Step.Role.FIELD, 1, false));
      steps.add(new Step("java.util.HashMap", "table", Step.Role.INSIDE, 900, false));
    }

    assertThat(
            TextReport.origin(
                Recorded.CATALOG, new RootPath(RootPath.Kind.STATIC, "", false, steps)))
        .containsSubsequence(
            "static com.shop.Layer0.next", "... 13 links", "Layer14.next", "Layer19.next")
        .doesNotContain("HashMap");
  }

  @Test
  void textShowsTheFloorOfAHealthyVerdictAndTheGarbageHistory() {
    assertThat(write(Format.TEXT, report(Recorded.healthy("a"))))
        .startsWith("HEALTHY  no steady growth above 3.1 MB");
    assertThat(write(Format.TEXT, LEAKING))
        .containsSubsequence("Garbage history", "byte[] at com.shop.Sessions.open:41", "2.0 s");
  }

  @Test
  void collapsedStacksRunFromTheOutermostFrameToTheType() {
    assertThat(write(Format.COLLAPSED, LEAKING).lines())
        .contains("com.shop.Catalog.load;com.shop.Product 20000000")
        .hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void noFormatLetsAnEscapeOrANewlineOutOfAName(Format format) throws IOException {
    Diff diff = Diff.of(report(Recorded.healthy("a")), HOSTILE);
    for (byte[] bytes :
        List.of(format.write(HOSTILE, Ink.COLOUR, 10), format.write(diff, Ink.COLOUR, 10))) {
      String text =
          format == Format.PPROF
              ? new String(
                  new GZIPInputStream(new ByteArrayInputStream(bytes)).readAllBytes(), ISO_8859_1)
              : new String(bytes, UTF_8);
      assertThat(text)
          .contains("onerror")
          .doesNotContain("\033[2J", "\233{{", ";\n\033", ";\n\\u001b");
    }
  }

  @Test
  void namesStayDataInEachFormatsOwnSyntax() {
    JsonObject json = JsonParser.parseString(write(Format.JSON, HOSTILE)).getAsJsonObject();

    assertThat(json.getAsJsonArray("sites").get(0).getAsJsonObject().get("type").getAsString())
        .isEqualTo("T" + Recorded.HOSTILE);
    assertThat(write(Format.HTML, HOSTILE)).doesNotContain("<img").contains("&lt;img");
    assertThat(write(Format.COLLAPSED, HOSTILE)).matches("[^;\\s]+;[^;\\s]+ 40000000\n");
  }
}
