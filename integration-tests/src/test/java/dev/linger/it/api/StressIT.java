package dev.linger.it.api;

import static dev.linger.it.api.Script.assertKept;
import static dev.linger.it.api.Script.dump;
import static dev.linger.it.api.Script.perform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("ci")
class StressIT {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void allocationRacesEveryOperationAndTheProfilerStillCountsRight(Jdk jdk) throws IOException {
    race(jdk, 150, 3);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void aLongRaceEndsTheSameWay(Jdk jdk) throws IOException {
    race(jdk, 5_000, 50);
  }

  private void race(Jdk jdk, int operations, int jcmdDumps) throws IOException {
    try (Child child =
        Jvm.of(jdk, Scramble.class)
            .agent(Puppet.INTERVAL, "cutoff=100ms")
            .flags("-Xmx256m", "-XX:StartFlightRecording:name=mine,maxsize=20m")
            .arguments(operations)
            .timeout(Duration.ofSeconds(120 + operations / 10))
            .in(folder)
            .start()) {
      child.await("racing");
      Path dumped = folder.resolve("jcmd.jfr");
      for (int i = 0; i < jcmdDumps; i++) {
        jdk.run("jcmd", child.pid(), "JFR.dump", "name=mine", "filename=" + dumped).orFail();
      }
      child.send("");
      assertThat(Integer.parseInt(child.await("dumps="))).isPositive();

      perform(child, "stop", "start", "keepFirst");
      assertKept(dump(child, folder.resolve("after.jfr")), "keepFirst");
      // The race may well look like a leak, and be logged as one.
      assertThat(child.finish().orFail().err().lines()).allMatch(line -> line.contains("leak"));
      assertThat(Emissions.in(dumped).size()).isPositive();
    }
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.filter(file -> file.getFileName().toString().contains("race-")))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(Emissions.in(file).size()).isOne());
    }
  }
}
