package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("ci")
class OddNamesIT {
  private static final String SPELLED_METHOD = "m'\"&amp\\u000a\\u001bc";

  @TempDir static Path folder;
  private static Shell shell;

  @BeforeAll
  static void record() {
    shell = new Shell(folder);
    String log =
        Jvm.of(Jdk.current(), OddNames.class)
            .flags("-Xmx256m")
            .agent("file=odd.jfr")
            .in(folder)
            .run()
            .orFail()
            .err();
    assertThat(log).doesNotContain("\033");
  }

  @Test
  void jsonKeepsEveryNameAsItIs() {
    Report.Entry suspect = Report.of(folder.resolve("odd.jfr")).suspects().get(0);

    assertThat(suspect.stack().get(0)).contains(OddNames.CLASS, OddNames.METHOD);
    assertThat(suspect.rootPath().get(0)).contains(OddNames.THREAD);
  }

  @Test
  void textAndCollapsedStacksSpellOutControlCharacters() {
    assertThat(shell.linger("report", "odd.jfr").orFail().out())
        .contains(SPELLED_METHOD, "</script>;\"\\u000a\\u001b[2J")
        .doesNotContain("\033");
    assertThat(shell.linger("report", "odd.jfr", "-f", "collapsed").orFail().out().lines())
        .allMatch(line -> line.matches("[^\\s\\p{Cntrl}]+ \\d+"))
        .anyMatch(line -> line.contains(SPELLED_METHOD));
  }

  @Test
  void pprofPrintsNoEscape() {
    assumeTrue(Shell.has("go"), "needs go on the PATH");
    shell.linger("report", "odd.jfr", "-o", "odd.pb.gz").orFail();

    assertThat(shell.run("go", "tool", "pprof", "-raw", "odd.pb.gz").orFail().out())
        .contains(SPELLED_METHOD)
        .doesNotContain("\033");
  }

  @Test
  void aBrowserShowsMarkupAsText() throws IOException {
    shell.linger("report", "odd.jfr", "-o", "odd.html").orFail();

    JsonNode page =
        Browser.evaluate(
            folder.resolve("odd.html"),
            """
            return {
              images: document.images.length,
              suspect: document.querySelector(".suspect").textContent,
              flame: document.querySelector("#flame").textContent,
            };
            """);

    assertThat(page.get("images").asInt()).isZero();
    assertThat(page.get("suspect").asText())
        .contains("<img src=x", SPELLED_METHOD, "<script>alert(2)");
    assertThat(page.get("flame").asText()).contains("<img src=x", SPELLED_METHOD);
  }
}
