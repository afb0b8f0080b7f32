package dev.linger.analyzer.cli;

import static dev.linger.analyzer.cli.Result.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.dump.WrittenDump;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapDumpCommandsTest {
  @TempDir static Path folder;
  private static Path small;
  private static Path large;

  @BeforeAll
  static void write() throws IOException {
    small = Files.write(folder.resolve("small.hprof"), WrittenDump.shop(8, 1_000).whole());
    large = Files.write(folder.resolve("large dump"), WrittenDump.shop(8, 3_000).whole());
  }

  private static void assertRefused(Result result, String cause) {
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "json", "html"})
  void valuesAreShownOnlyOnRequest(String format) {
    for (String command : List.of("heap", "report")) {
      assertThat(run(command, large, "-f", format).out())
          .contains("Shop.ORDERS")
          .doesNotContain("secret");
      assertThat(run(command, large, "-f", format, "--examples", 1).out()).contains("secret1");
    }
  }

  @Test
  void oneDumpGivesNoVerdictAndEndsWithTheFlag() {
    assertThat(run("report", large).out())
        .startsWith("HEAP")
        .contains("12-byte headers, 4-byte references")
        .endsWith("-javaagent:linger-agent.jar\n");
    assertThat(
            JsonParser.parseString(run("report", large, "-f", "json").out())
                .getAsJsonObject()
                .has("verdict"))
        .isFalse();
    assertRefused(run("check", large), "heap dump");
  }

  @Test
  void aDiffShowsWhatGrewFromDumpsAndFromSavedResultsAlike() throws IOException {
    Path saved =
        Files.writeString(
            folder.resolve("saved.json"), "\ufeff" + run("heap", small, "-f", "json").out());

    for (Path before : List.of(small, saved)) {
      JsonObject grown =
          JsonParser.parseString(run("diff", before, large, "-f", "json").out())
              .getAsJsonObject()
              .getAsJsonArray("holders")
              .get(0)
              .getAsJsonObject();
      assertThat(grown.get("holder").getAsString()).isEqualTo("shop.Shop.ORDERS");
      assertThat(grown.get("deltaBytes").getAsLong()).isEqualTo(2_000 * 180);
    }
    assertThat(run("diff", small, large).out())
        .startsWith("HEAP DIFF  Shop.ORDERS grew most")
        .contains("in 1,000 entries to", "in 3,000 entries");
    assertThat(run("diff", large, small).out()).contains("no holder grew", "Shrank");
    assertThat(run("diff", small, large, "-f", "html").out()).contains("Shop.ORDERS grew most");
  }

  @Test
  void aDumpThatWasCutOffSaysSoAtTheTopAndInADiff() throws IOException {
    Path cut =
        Files.write(folder.resolve("cut.hprof"), Arrays.copyOf(Files.readAllBytes(large), 300_000));

    assertThat(run("heap", cut).out().lines().limit(3))
        .anyMatch(line -> line.contains("cut off after"));
    assertThat(run("diff", small, cut).out()).contains("A part of " + cut + " was not counted");
  }

  @Test
  void otherInputGetsOneLine() throws IOException {
    Path recording = Recorded.healthy("a").writeTo(folder.resolve("a.jfr"));
    Path log = Files.writeString(folder.resolve("gc.log"), "[0.004s][info][gc] Using G1");
    Path android =
        Files.writeString(folder.resolve("app.hprof"), "JAVA PROFILE 1.0.3\0" + "\0".repeat(40));

    assertRefused(run("heap", recording), "give it to linger report");
    assertRefused(run("heap", log), "not a heap dump");
    assertRefused(run("heap", android), "hprof-conv");
    assertRefused(run("heap", folder), "folder");
    assertRefused(run("heap", folder.resolve("none.hprof")), "no such file");
    assertRefused(run("heap", small, large), "diff compares two");
    assertRefused(run("heap", small, "-o", small), "overwrite");
    assertRefused(run("report", small, "--from", "1m"), "one moment");
    assertRefused(run("report", small, "-f", "pprof"), "no stacks");
    assertRefused(run("report", recording, "--class", "Order"), "need a heap dump");
    assertRefused(run("diff", small, recording), "JFR recording");
    assertRefused(
        run("diff", small, Files.writeString(folder.resolve("other.json"), "{\"holders\": [")),
        "--format json");
  }
}
