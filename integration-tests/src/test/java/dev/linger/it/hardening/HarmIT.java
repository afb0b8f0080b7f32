package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.Holder;
import dev.linger.it.harm.Comparison;
import dev.linger.it.harm.HostileHost;
import dev.linger.it.harm.Watchdog;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hostile.NativeCalls;
import dev.linger.programs.hostile.WaitingThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The programs of {@code ./benchmark harm} under default options. Only that compares their times.
 */
@Tag("ci")
class HarmIT {
  private static final String WAITING_THREADS = "waiting-threads";

  @TempDir Path folder;

  @BeforeAll
  static void needsTheTestLibraries() {
    assumeTrue(Files.exists(Build.TARGET.resolve("native/libhazards.so")), "needs g++");
  }

  static Stream<Arguments> hosts() {
    return HostileHost.all().stream()
        .filter(host -> !List.of("rocksdb", WAITING_THREADS).contains(host.name()))
        .flatMap(
            host -> Jdk.all().stream().filter(host::runsOn).map(jdk -> Arguments.of(host, jdk)));
  }

  @ParameterizedTest
  @MethodSource("hosts")
  void aHostileProgramEndsAsItDoesWithoutLinger(HostileHost host, Jdk jdk) {
    assumeTrue(host.isInstalled(), "needs jemalloc, and glibc 2.34 or later");

    assertDone(Watchdog.run(host.jvm(jdk, folder).agent()));
  }

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void listingTheRootsOfThousandsOfThreadsIsOnePauseThatDeoptimisesNothing(Jdk jdk)
      throws IOException {
    assertDone(
        Watchdog.run(
            HostileHost.named(WAITING_THREADS)
                .jvm(jdk, folder)
                .agent()
                .flags("-Xlog:safepoint:file=pauses.log::filecount=0")));

    List<String> pauses = Files.readAllLines(folder.resolve("pauses.log"));
    long searches = Emissions.lastIn(folder.resolve("requested.jfr")).heapTotals().size();
    // A search of the agent's own may have made way for the request after its pause.
    assertThat(pauses)
        .filteredOn(line -> line.contains("HeapWalkOperation"))
        .hasSizeBetween(1, (int) searches + 1);
    assertThat(pauses).noneMatch(line -> line.contains("DeoptimizeFrame"));
    assertThat(Emissions.lastIn(folder.resolve("requested.jfr")).holders())
        .filteredOn(holder -> holder.name().contains("WaitingThreads.hold"))
        .extracting(Holder::liveBytes)
        .first(InstanceOfAssertFactories.LONG)
        .isCloseTo(WaitingThreads.HELD_BYTES, Percentage.withPercentage(5));
  }

  @Test
  void theWatchdogShowsWhereAHungProgramWaits() {
    assumeTrue(Files.exists(Path.of("/usr/bin/gdb")), "needs gdb");

    Outcome hung =
        Watchdog.run(
            HostileHost.calling(NativeCalls.Place.DEADLOCK, 17).jvm(Jdk.current(), folder),
            Duration.ofSeconds(5));

    assertThat(hung.status()).isNotZero();
    assertThat(hung.err()).contains("It hung", "Hazards_deadlock");
  }

  private static void assertDone(Outcome outcome) {
    assertThat(Comparison.output(outcome.orFail())).containsExactly("done");
  }
}
