package dev.linger.analyzer.cli;

import static dev.linger.analyzer.cli.Result.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.analyzer.Recorded;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  @TempDir static Path folder;

  private static final String FINGERPRINT =
      Recorded.report(Recorded.leaking("a")).suspects().get(0).suspect().fingerprint();
  private static Path leaking;
  private static Path healthy;
  private static Path brief;

  @BeforeAll
  static void record() throws IOException {
    leaking = Recorded.leaking("a").writeTo(folder.resolve("leaking.jfr"));
    healthy = Recorded.healthy("b").writeTo(folder.resolve("healthy.jfr"));
    brief = new Recorded("c", 1_000).writeTo(folder.resolve("brief.jfr"));
  }

  @Test
  void checkExitsByTheVerdictAndReportDoesNot() {
    assertThat(run("check", healthy).status()).isZero();
    assertThat(run("check", healthy, brief, leaking).status()).isEqualTo(1);
    assertThat(run("check", healthy, brief).status()).isEqualTo(3);
    assertThat(run("report", leaking).status()).isZero();
  }

  @Test
  void checkLetsSmallAndAllowedLeaksPass() throws IOException {
    Path saved =
        Files.writeString(
            folder.resolve("allowed.txt"),
            "\ufeff# known\r\n\r\n " + FINGERPRINT.toUpperCase(Locale.ROOT) + "  # sessions\r\n");

    assertThat(run("check", leaking, "--min-size", "39 MiB").status()).isZero();
    assertThat(run("check", leaking, "--min-size", "38m").status()).isEqualTo(1);
    assertThat(run("check", leaking, "--allow", "0123456789ab," + FINGERPRINT).status()).isZero();
    assertThat(run("check", leaking, "--allow", "0123456789ab").status()).isEqualTo(1);
    assertThat(run("check", leaking, "--allow-file", saved).out())
        .contains(FINGERPRINT + " is allowed", "Check passed");
    assertThat(run("check", leaking, brief, "--allow", FINGERPRINT).status()).isEqualTo(3);
  }

  @Test
  void fromAndUntilChooseThePartThatIsJudged() throws IOException {
    Path late =
        Recorded.healthy("d")
            .growing(Recorded.SESSIONS, "com.shop.Sessions.OPEN", 400, 30_000)
            .writeTo(folder.resolve("late.jfr"));

    assertThat(run("check", late).status()).isEqualTo(1);
    assertThat(run("check", late, "--until", "25s").status()).isZero();
    assertThat(run("check", late, "--until", "-35s").status()).isZero();
    assertThat(run("check", late, "--from", "-0.5 MIN").status()).isEqualTo(1);
    assertThat(run("check", late, "--from", "-2s").out()).contains("too short");
    assertThat(run("report", late, "--from", "2m").err())
        .contains("leave nothing of its run")
        .hasLineCount(1);
  }

  @Test
  void growthThatIsNoLeakIsListedWithItsReasonInEveryFormat() throws IOException {
    Path warming =
        new Recorded("e", 600_000)
            .growing(Recorded.SESSIONS, "com.shop.Sessions.OPEN", 100)
            .writeTo(folder.resolve("warming.jfr"));

    for (String format : List.of("text", "html", "json")) {
      assertThat(run("report", warming, "--format", format).out())
          .as(format)
          .containsIgnoringCase("growing")
          .contains("Sessions.OPEN", "may be warm-up");
    }
  }

  @Test
  void anAllowedLeakExcusesNoOtherGrowth() throws IOException {
    Path both =
        new Recorded("f", 600_000)
            .growing(Recorded.SESSIONS, "com.shop.Sessions.OPEN", 1_000)
            .growing(Recorded.CATALOG, "com.shop.Catalog.ALL", 100)
            .writeTo(folder.resolve("both.jfr"));

    Result result = run("check", both, "--allow", FINGERPRINT);

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.out()).contains(FINGERPRINT + " is allowed", "Catalog.ALL");
  }

  @ParameterizedTest
  @CsvSource({
    "check x --from 5, with a unit",
    "report x --until soon, soon",
    "frobnicate, the commands are",
    "report, FILE",
    "report x --format yaml, yaml",
    "report x --top -1, --top",
    "report x -o no/such/folder/r.html, folder does not exist",
    "check x --min-size big, big",
    "check x --allow Sessions, not a fingerprint",
    "check x --allow-file missing.txt, missing.txt",
    "diff x, AFTER",
    "run java Main, after --",
    "attach abc start, abc",
    "attach 0 restart, restart",
    "attach 0 start -o x.jfr, goes with dump",
    "attach 0 dump --format json, go with report",
    "attach 0 report -o no/such/folder/r.html, folder does not exist",
    "heap 0 --format pprof, 'text, json or html'",
    "heap 0, no process 0",
    "native 0 everything, summary.diff",
    "native 0 summary --scale TB, TB"
  })
  void badUsageGetsOneLineAndStatusTwo(String words, String cause) {
    Result result = run((Object[]) words.split(" ", -1));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .hasLineCount(1)
        .startsWith("linger: ")
        .contains(cause)
        .doesNotContain("Exception");
  }

  @ParameterizedTest
  @ValueSource(strings = {"java.io", "x.y,java.io", "x.y:java/io/*", "x.y, java.io."})
  void packagesAreTakenAsPeopleSpellThem(String packages) {
    assertThat(run("report", leaking, "--packages", packages).out())
        .contains("your code    java.io.ByteArrayOutputStream.toByteArray:185");
  }

  @Test
  void aReportNeverOverwritesItsRecording() {
    assertThat(run("report", leaking, "-o", leaking).status()).isEqualTo(2);
    assertThat(run("check", leaking).status()).isEqualTo(1);
  }

  @Test
  void theFormatFollowsTheExtensionUnlessItIsGiven() {
    Path file = folder.resolve("REPORT.HTML");

    run("report", leaking, "-o", file);
    assertThat(file).content(UTF_8).startsWith("<!DOCTYPE html>");
    run("report", leaking, "-o", file, "--format=Json");
    assertThat(file).content(UTF_8).startsWith("{");
  }

  @ParameterizedTest
  @ValueSource(strings = {"report", "check", "diff", "run", "attach", "heap", "native"})
  void everyCommandsHelpHasExamples(String command) {
    Result result = run(command, "--help");

    assertThat(result.status()).isZero();
    assertThat(result.out()).contains("Examples:", "  linger " + command + " ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "x-UTF-16LE-BOM"})
  void anAllowFileInUtf16IsRefusedAsNotUtf8(String encoding) throws IOException {
    Path saved =
        Files.writeString(
            folder.resolve("wide.txt"), FINGERPRINT + "\r\n", Charset.forName(encoding));

    Result result = run("check", leaking, "--allow-file", saved);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err())
        .hasLineCount(1)
        .contains("wide.txt", "not UTF-8")
        .doesNotContain("\\u0");
  }

  @Test
  void aHugeAllowFileIsRefusedByItsSize() throws IOException {
    Path saved = Files.writeString(folder.resolve("huge.txt"), "#".repeat((4 << 20) + 1));

    Result result = run("check", leaking, "--allow-file", saved);

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).hasLineCount(1).contains("huge.txt", "limit of 4 MB");
  }
}
