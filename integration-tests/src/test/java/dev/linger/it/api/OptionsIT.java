package dev.linger.it.api;

import static dev.linger.it.api.Script.RUNNING;
import static dev.linger.it.api.Script.STOPPED;
import static dev.linger.it.api.Script.assertKept;
import static dev.linger.it.api.Script.dump;
import static dev.linger.it.api.Script.finishQuietly;
import static dev.linger.it.api.Script.perform;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.heap.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Options on the command line, and the file that they name. */
class OptionsIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "sample=10, sample, samples",
    "gc=perhaps, perhaps, auto",
    "cutoff=soon, soon, cutoff"
  })
  void aBadOptionStopsTheJvmBeforeMainWithOneLine(String option, String culprit, String advice) {
    for (Jdk jdk : Jdk.all()) {
      Outcome outcome =
          Jvm.of(jdk, Sessions.class).agent(option).arguments("leak", 0).in(folder).run();
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.out()).isEmpty();
      assertThat(outcome.err()).hasLineCount(1).contains("'" + culprit + "'", advice);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void zeroSamplesDisableTheProfiler() {
    try (Child puppet = puppet(Jdk.current()).agent("samples=0").start()) {
      assertThat(puppet.ask("state")).isEqualTo(STOPPED);
      finishQuietly(puppet);
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void withNoOptionTheRecordingIsNamedAfterTheProcessAndWrittenAtExit() {
    try (Child puppet = puppet(Jdk.current()).agent().start()) {
      perform(puppet, "start", "keepFirst");
      finishQuietly(puppet);
      Emission emission = Emissions.lastIn(folder.resolve("linger-" + puppet.pid() + ".jfr"));
      assertThat(emission.run().trigger()).isEqualTo(Run.Trigger.EXIT);
      assertThat(Emissions.madeAt(emission, "Puppet.keepFirst")).isNotEmpty();
    }
  }

  @Test
  void excludedClassesAreNotSampled() {
    try (Child puppet =
        puppet(Jdk.current()).agent("exclude=org.none:dev.linger.it", Puppet.INTERVAL).start()) {
      perform(puppet, "start", "keepFirst");
      Emission emission = dump(puppet, folder.resolve("dump.jfr"));
      assertThat(Emissions.madeAt(emission, "Puppet.keepFirst"))
          .noneMatch(sample -> sample.site().stack().get(0).contains("Puppet"));
      assertThat(emission.run().sampling().instrumentedClasses()).isPositive();
    }
  }

  @Test
  @Timeout(120)
  void aKilledProcessLeavesItsLastPeriodicRecording() throws InterruptedException {
    Path file = folder.resolve("periodic.jfr");
    try (Child puppet =
        puppet(Jdk.newest()).agent("file=" + file, "DUMP-EVERY=1S", Puppet.INTERVAL).start()) {
      perform(puppet, "start", "keepFirst", "gc", "keepSecond", "gc");
      while (!Files.exists(file)
          || Emissions.madeAt(Emissions.lastIn(file), "keepSecond").isEmpty()) {
        Thread.sleep(300);
      }
      puppet.kill();
    }
    assertThat(Emissions.lastIn(file).run().trigger()).isEqualTo(Run.Trigger.PERIODIC);
    assertKept(Emissions.lastIn(file), "keepFirst");
  }

  /** A limit on file size stands in for a full disk: unlike permissions, it also binds root. */
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void aFailedWriteKeepsTheLastGoodFileAndLogsOneLine(Jdk jdk) throws IOException {
    Path prlimit = Path.of("/usr/bin/prlimit");
    assumeTrue(Files.isExecutable(prlimit), "needs prlimit");
    Path file = folder.resolve("out.jfr");
    try (Child puppet = puppet(jdk).agent("file=" + file, Puppet.INTERVAL).start()) {
      perform(puppet, "start", "keepFirst", "gc", "dump " + file);
      byte[] good = Files.readAllBytes(file);
      ProcessBuilder limit =
          new ProcessBuilder(
              prlimit.toString(), "--pid=" + puppet.pid(), "--fsize=" + good.length / 2);
      Child.start(limit, Duration.ofMinutes(1)).finish().orFail();

      assertThat(puppet.ask("dump " + file)).startsWith("UncheckedIOException");
      assertThat(puppet.ask("state")).isEqualTo(RUNNING);
      assertThat(puppet.finish().orFail().err()).hasLineCount(1).contains(file.toString());
      assertThat(file).hasBinaryContent(good);
    }
    try (Stream<Path> left = Files.list(folder)) {
      assertThat(left).containsExactly(file);
    }
  }

  private Jvm puppet(Jdk jdk) {
    return Jvm.of(jdk, Puppet.class).flags("-Xmx256m").in(folder);
  }
}
