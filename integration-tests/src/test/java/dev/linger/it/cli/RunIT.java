package dev.linger.it.cli;

import static dev.linger.it.cli.Shell.LINGER;
import static dev.linger.it.cli.Shell.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIT {
  private static final List<String> SERVICE =
      Jvm.of(Jdk.newest(), Service.class).flags("-Xmx256m").command();
  private static final String VERDICT = "(?m)^(HEALTHY|INCONCLUSIVE|LEAK) ";

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  @Test
  void aCopiedJarPassesArgumentsInputOutputAndStatusThroughAndThenReports() throws IOException {
    Path jar = Files.copy(Build.CLI_JAR, folder.resolve("my tool.jar"));
    try (Child child =
        shell.start(
            Jdk.newest().tool("java"),
            "-jar",
            jar,
            "run",
            "file=a b.jfr",
            "--",
            SERVICE,
            "--help",
            "--",
            "@x y")) {
      assertThat(child.await("ready ")).isEqualTo("[--help, --, @x y]");
      assertThat(child.ask("heap")).isEqualTo("did heap");
      Outcome outcome = child.finish();

      assertThat(outcome.status()).isEqualTo(Service.STATUS);
      assertThat(outcome.err()).isEqualTo("goodbye\n");
      assertThat(outcome.out()).containsPattern(VERDICT).contains("Service.keepOnHeap");
      assertThat(folder.resolve("a b.jfr")).exists();
    }
  }

  @Tag("ci")
  @ParameterizedTest
  @CsvSource({"INT, true, 130", "INT, false, 130", "TERM, false, 143"})
  void aSignalEndsTheCommandAndTheReportStillComes(String signal, boolean toBoth, int status) {
    // A build that runs in the background inherits an ignored SIGINT.
    try (Child child = shell.start("env", "--default-signal=INT", LINGER, "run", "--", SERVICE)) {
      child.await("ready");
      child.ask("heap");
      long command =
          ProcessHandle.of(child.pid()).orElseThrow().children().findFirst().orElseThrow().pid();
      // Ctrl-C goes to both processes.
      shell
          .run("sh", "-c", "kill -s " + signal + " " + child.pid() + (toBoth ? " " + command : ""))
          .orFail();
      child.await("Recording");
      Outcome outcome = child.finish();

      assertThat(outcome.status()).isEqualTo(status);
      assertThat(outcome.out()).containsPattern(VERDICT).contains("Service.keepOnHeap");
    }
  }

  @Tag("ci")
  @Test
  void theJvmsThatAScriptStartsAreMerged() throws IOException {
    Outcome outcome =
        shell.linger(
            "run", "-o", "all.json", "--", "sh", "-c", "\"$@\"; \"$@\"; exit 5", "sh", SERVICE);

    assertThat(outcome.status()).isEqualTo(5);
    assertThat(Report.parse(Files.readString(folder.resolve("all.json"))).json().get("instances"))
        .hasSize(2);
  }

  @Tag("ci")
  @Test
  void aCommandThatLeavesNoRecordingKeepsItsStatusAndGetsNoStaleReport() throws IOException {
    Files.writeString(folder.resolve("app.jfr"), "from an earlier run");

    Outcome outcome = shell.linger("run", "file=app.jfr", "--", "sh", "-c", "exit 9");

    assertThat(outcome.status()).isEqualTo(9);
    assertThat(outcome.err()).hasLineCount(1).contains("no recording");
  }

  @Test
  void aBadOptionOrAMissingProgramIsRefusedBeforeAnythingRuns() {
    assertRefused(shell.linger("run", "sample=10", "--", SERVICE), "'sample'", "samples");
    assertRefused(shell.linger("run", "--", "./no-such-program"), "no-such-program");
  }
}
