package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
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
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** However a JVM ends, a recent recording of it is there, and stays. */
@Tag("ci")
@EnabledOnOs(OS.LINUX)
@Execution(ExecutionMode.CONCURRENT)
class KeptRecordingIT extends WithHost {
  @Test
  void aJvmThatIsKilledHasLeftACheckpointWithTheHoldersOfItsLastSearch()
      throws InterruptedException {
    try (Child child = host.watched(Jdk.newest(), Obedient.class).start()) {
      child.await("witness=");
      long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      while (!Files.exists(host.recording())) {
        assertThat(deadline - System.nanoTime()).as("time left in the first minute").isPositive();
        Thread.sleep(100);
      }
      assertThat(child.kill().err()).isEmpty();
    }

    Emission emission = Host.read(host.recording());
    assertThat(emission.run().trigger()).isEqualTo(Run.Trigger.CHECKPOINT);
    assertThat(emission.holders().get(0).name()).contains("Witness");
    assertThat(emission.heapTotal()).isPresent();
    host.assertSawWitness();
    assertThat(Report.of(host.recording()).suspects()).isEmpty();
  }

  @Test
  void atExitWhatIsKnownIsOnDiskBeforeTheLastCollectionAndSearchBegin() throws IOException {
    Outcome outcome =
        host.watched(Jdk.current(), Obedient.class, "log=info").flags("-Xlog:gc:stderr").run();

    assertThat(outcome.err())
        .containsSubsequence("[linger] wrote", "System.gc()", "[linger] wrote");
    assertThat(Host.read(host.recording()).run().trigger()).isEqualTo(Run.Trigger.EXIT);
  }

  @Test
  void aJvmWithTheSamePidLeavesTheRecordingsOfOthersAlone() throws IOException {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "echo dead > linger-$$.jfr; exec \"$@\"", "sh"));
    command.addAll(host.plain(Jdk.current(), Obedient.class).agent().command());
    try (Child child =
        Child.start(
            new ProcessBuilder(command).directory(host.folder().toFile()), Duration.ofMinutes(3))) {
      child.await("witness=");
      Path ofAnotherContainer = Files.writeString(named(child.pid() + "-2"), "alive");

      assertThat(child.finish().err()).isEmpty();

      assertThat(named(child.pid())).hasContent("dead");
      assertThat(ofAnotherContainer).hasContent("alive");
      assertThat(Emissions.lastIn(named(child.pid() + "-3")).run().trigger())
          .isEqualTo(Run.Trigger.EXIT);
      assertThat(Host.filesIn(host.folder())).hasSize(3);
    }
  }

  @Test
  void theNextJvmRemovesWhatAKilledOneWasWriting() throws IOException {
    while (!Files.exists(host.recording()) || Host.filesIn(host.folder()).size() == 1) {
      killWhileItDumps();
    }

    host.watched(Jdk.current(), Obedient.class).run();

    assertThat(Host.filesIn(host.folder())).containsExactly(host.recording());
  }

  private void killWhileItDumps() throws IOException {
    try (Child child = host.watched(Jdk.current(), Obedient.class).start()) {
      Host.tell(child, "dump " + host.recording());
      Host.tell(child, "keep-dumping " + host.recording());
      while (Host.filesIn(host.folder()).size() == 1) {
        assertThat(child.isAlive()).isTrue();
      }
      child.kill();
    }
  }

  private Path named(Object pid) {
    return host.folder().resolve("linger-" + pid + ".jfr");
  }
}
