package dev.linger.it.hardening;

import static dev.linger.it.hardening.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hardening.Obedient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Trouble with the recording's file costs at most that recording. */
@Tag("ci")
@EnabledOnOs({OS.LINUX, OS.MAC})
class FileFaultsIT extends WithHost {
  @Test
  void aFullDiskKeepsTheLastFileAndLeavesNoOther() throws IOException {
    Files.writeString(host.recording(), "the last good file");
    List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f 2; exec \"$@\"", "sh"));
    command.addAll(host.watched(Jdk.newest(), Obedient.class).flags("-XX:-UsePerfData").command());

    try (Child child = Child.start(new ProcessBuilder(command), Duration.ofMinutes(3))) {
      assertThat(tell(child, "dump " + host.recording())).isEqualTo("refused");
      assertThat(tell(child, "running")).isEqualTo("true");
      assertEndsAsUsual(child.finish(), host.recording());
    }
    assertThat(host.recording()).hasContent("the last good file");
    assertThat(Host.filesIn(host.folder())).containsExactly(host.recording());
  }

  /** A file in the folder's place stops even root, which permissions do not. */
  @Test
  void anUnwritableFolderIsReportedOnceHoweverOftenDumpsFail() throws Exception {
    Path file = Files.createFile(host.folder().resolve("blocked")).resolve("linger.jfr");

    try (Child child = dumpingOften(file).start()) {
      assertThat(tell(child, "dump " + file)).isEqualTo("refused");
      Thread.sleep(2_500);
      assertThat(tell(child, "dump " + host.recording())).isEqualTo("ok");
      assertEndsAsUsual(child.finish(), file);
    }
    host.assertSawWitness();
  }

  @Test
  void aVanishedFolderIsReported() throws IOException {
    Path file = Files.createDirectory(host.folder().resolve("logs")).resolve("linger.jfr");

    try (Child child = dumpingOften(file).start()) {
      assertThat(tell(child, "dump " + file)).isEqualTo("ok");
      Files.move(file.getParent(), host.folder().resolve("rotated"));
      Outcome outcome = child.finish();

      assertThat(outcome.status()).isEqualTo(Obedient.STATUS);
      assertThat(file).doesNotExist();
      assertEndsAsUsual(outcome, file);
    }
  }

  @Test
  void aKillInTheMiddleOfADumpLeavesTheLastGoodFile() throws IOException {
    try (Child child = host.watched(Jdk.newest(), Obedient.class).start()) {
      tell(child, "dump " + host.recording());
      tell(child, "keep-dumping " + host.recording());
      long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      while (Host.filesIn(host.folder()).size() == 1) {
        assertThat(deadline - System.nanoTime()).as("time to see a file half written").isPositive();
      }
      child.kill();
    }
    host.assertSawWitness();
  }

  private Jvm dumpingOften(Path file) {
    return host.watched(Jdk.newest(), Obedient.class, "file=" + file, "dump-every=1s");
  }

  private static void assertEndsAsUsual(Outcome outcome, Path unwritten) {
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(Obedient.STATUS);
    Host.assertOnlyAgentSpoke(outcome, 2);
    assertThat(outcome.err()).contains(unwritten.getParent().toString());
  }
}
