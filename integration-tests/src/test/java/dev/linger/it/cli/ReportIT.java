package dev.linger.it.cli;

import static dev.linger.it.cli.Shell.LINGER;
import static dev.linger.it.cli.Shell.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import dev.linger.programs.heap.Sessions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code report}, {@code check} and {@code diff} on a fleet: two JVMs that leak, and one fixed. */
@Tag("ci")
class ReportIT {
  @TempDir static Path folder;
  private static Shell shell;
  private static Report leak;

  @BeforeAll
  static void record() throws IOException {
    shell = new Shell(folder);
    Files.createDirectory(folder.resolve("fleet"));
    try (Child one = sessions(Jdk.current(), "leak", "one");
        Child two = sessions(Jdk.newest(), "leak", "two")) {
      one.finish().orFail();
      two.finish().orFail();
    }
    try (Child fixed = sessions(Jdk.current(), "fixed", "fixed")) {
      fixed.finish().orFail();
    }
    leak = Report.of(folder.resolve("fleet/one.jfr"));
  }

  private static Child sessions(Jdk jdk, String mode, String name) {
    return Jvm.of(jdk, Sessions.class)
        .flags("-Xmx256m")
        .agent("file=fleet/" + name + ".jfr")
        .in(folder)
        .arguments(mode)
        .start();
  }

  private static long totalBytes() {
    return leak.sites().stream().mapToLong(Report.Entry::liveBytes).sum();
  }

  @Test
  void theFirstScreenNamesTheLeakItsHolderAndItsSite() {
    Outcome outcome = shell.linger("report", "fleet/one.jfr").orFail();

    assertThat(outcome.out().lines().limit(24).collect(Collectors.joining("\n")))
        .startsWith("LEAK  Sessions.OPEN holds")
        .contains(
            "static " + Sessions.class.getName() + ".OPEN",
            "your code    " + Sessions.class.getName() + ".open:",
            "* " + Sessions.class.getName() + ".open:",
            "fingerprint");
    assertThat(outcome.out()).doesNotContain("\033");
    assertThat(outcome.err()).isEmpty();
  }

  @Test
  void aTerminalGetsColourUnlessNoColorIsSet() {
    assumeTrue(Shell.has("script"), "needs script, for a pseudo-terminal");
    String report = "'" + String.join("' '", LINGER) + "' report fleet/one.jfr";

    assertThat(shell.run("script", "-qec", "TERM=xterm " + report, "/dev/null").out())
        .contains("\033[1;31mLEAK");
    assertThat(shell.run("script", "-qec", "TERM=xterm NO_COLOR=1 " + report, "/dev/null").out())
        .contains("LEAK")
        .doesNotContain("\033");
  }

  @Test
  void checkFailsOnTheLeakUntilItIsAllowedOrFixed() {
    String fingerprint = leak.suspects().get(0).json().get("fingerprint").asText();

    assertThat(shell.linger("check", "fleet").status()).isEqualTo(1);
    assertThat(shell.linger("check", "fleet", "--allow", fingerprint).status()).isZero();
    assertThat(shell.linger("check", "fleet/fixed.jfr").status()).isZero();
  }

  @Test
  void aFleetShowsTheLeakOnceWithTheJvmsThatHaveIt() {
    Report fleet =
        Report.parse(
            shell.linger("report", "fleet", "fleet/one.jfr", "--format", "json").orFail().out());

    assertThat(fleet.json().get("instances")).hasSize(3);
    assertThat(fleet.suspects()).hasSize(1);
    assertThat(fleet.suspects().get(0).json().get("instances").findValuesAsText("name"))
        .containsExactlyInAnyOrder("fleet/one.jfr", "fleet/two.jfr");
  }

  @Test
  void diffShowsTheFixAndTakesTwoLeakingRunsForTheSameLeak() {
    JsonNode fix =
        Report.parse(
                shell
                    .linger("diff", "fleet/one.jfr", "fleet/fixed.jfr", "--format", "json")
                    .orFail()
                    .out())
            .json();

    assertThat(fix.get("suspects").findValuesAsText("change")).containsExactly("vanished");
    assertThat(fix.at("/sites/0/stack/0").asText()).contains("Sessions.open");
    assertThat(fix.at("/sites/0/deltaBytes").asLong()).isLessThan(-10_000_000);
    assertThat(shell.linger("diff", "fleet/one.jfr", "fleet/two.jfr").orFail().out())
        .containsOnlyOnce("LEAK ")
        .doesNotContain("LEAK APPEARED", "LEAK VANISHED");
  }

  @Test
  void goToolPprofReadsTheSameTotal() {
    assumeTrue(Shell.has("go"), "needs go on the PATH");
    shell.linger("report", "fleet/one.jfr", "--format", "pprof", "-o", "one.pb.gz").orFail();

    assertThat(shell.run("go", "tool", "pprof", "-top", "-unit=B", "one.pb.gz").orFail().out())
        .contains("Type: inuse_space", "of " + totalBytes() + "B total", "Sessions.open");
    assertThat(
            shell
                .run("go", "tool", "pprof", "-top", "-sample_index=inuse_objects", "one.pb.gz")
                .orFail()
                .out())
        .contains("Type: inuse_objects", "Sessions.open");
  }

  @Test
  void collapsedStacksAddUpToTheSameTotal() {
    String stacks = shell.linger("report", "fleet/one.jfr", "--format", "collapsed").orFail().out();

    assertThat(stacks).contains("Sessions.open;byte[] ");
    assertThat(stacks.lines().mapToLong(line -> Long.parseLong(line.split(" ", 2)[1])).sum())
        .isEqualTo(totalBytes());
  }

  @Test
  void aGzippedFileWithANonAsciiPathIsReadInAnyLocale() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("packed")))) {
      Files.copy(folder.resolve("fleet/one.jfr"), out);
    }
    // The shell spells the name, which this JVM's own locale may be unable to.
    String script =
        "d=$(printf 'd\\303\\251p\\303\\264t 1'); mkdir -p \"$d\"; cp packed \"$d/$d.JFR\";"
            + " LC_ALL=$0 \"$@\" report \"$d/$d.JFR\" --format json; rm -r \"$d\"";

    for (String locale : List.of("C.UTF-8", "C")) {
      Report report = Report.parse(shell.run("sh", "-c", script, locale, LINGER).out());
      assertThat(report.json().get("sites")).isEqualTo(leak.json().get("sites"));
    }
  }

  @Test
  void aHeapDumpIsRefusedInOneLine() {
    try (Child child = Jvm.of(Jdk.current(), Service.class).start()) {
      child.await("ready");
      Jdk.current().run("jcmd", child.pid(), "GC.heap_dump", folder.resolve("heap.jfr")).orFail();
    }

    assertRefused(shell.linger("check", "heap.jfr"), "heap.jfr", "heap dump");
    assertRefused(shell.linger("check", "missing.jfr"), "missing.jfr", "no such file");
  }

  @Test
  @Tag("slow")
  void aGigabyteIsReadInAQuarterOfOne(@TempDir Path scratch) throws IOException {
    Path large = scratch.resolve("large.jfr");
    try (OutputStream out = Files.newOutputStream(large)) {
      for (long size = 0; size < 1 << 30; ) {
        size += Files.copy(folder.resolve("fleet/one.jfr"), out);
      }
    }

    Outcome outcome =
        shell.run(
            Jdk.current().tool("java"),
            "-Xmx256m",
            "-jar",
            Build.CLI_JAR,
            "report",
            large,
            "--format",
            "json");

    assertThat(Report.parse(outcome.orFail().out()).json().get("sites"))
        .isEqualTo(leak.json().get("sites"));
  }
}
