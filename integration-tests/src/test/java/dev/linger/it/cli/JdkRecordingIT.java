package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import dev.linger.programs.healthy.LruCache;
import dev.linger.programs.heap.Sessions;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Recordings of the JDK's own old-object sampler, made without Linger. */
@Tag("ci")
class JdkRecordingIT {
  @TempDir Path folder;

  private Child record(Jdk jdk, Class<?> program, String mode, boolean paths, String file) {
    return Jvm.of(jdk, program)
        .flags("-Xmx256m", "-Xmn32m", "-XX:+UseG1GC")
        // The JDK samples once per TLAB, so a run of seconds needs small ones, and room for them.
        .flags("-XX:TLABSize=128k", "-XX:-ResizeTLAB")
        .flags("-XX:FlightRecorderOptions:old-object-queue-size=2048")
        .flags(
            "-XX:StartFlightRecording:settings=profile,path-to-gc-roots="
                + paths
                + ",filename="
                + file)
        .in(folder)
        .arguments(mode)
        .start();
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void aLeakIsNamedWithOrWithoutPathsAndGetsNoSize(Jdk jdk) {
    try (Child with = record(jdk, Sessions.class, "leak", true, "with.jfr");
        Child without = record(jdk, Sessions.class, "leak", false, "without.jfr")) {
      with.finish().orFail();
      without.finish().orFail();
    }
    Report with = Report.of(folder.resolve("with.jfr"));
    Report without = Report.of(folder.resolve("without.jfr"));

    for (Report report : new Report[] {with, without}) {
      assertThat(report.suspects()).as("%s", report.json().get("reasons")).hasSize(1);
      assertThat(report.suspects().get(0).stack().get(0)).contains("Sessions.open");
      assertThat(report.suspects().get(0).json().get("liveBytes").isNull()).isTrue();
      assertThat(report.json().at("/profiler/blindSpots").toString())
          .contains("cannot tell a leak's size");
    }
    assertThat(with.suspects().get(0).rootPath())
        .startsWith("static " + Sessions.class.getName() + ".OPEN");
    assertThat(without.suspects().get(0).rootPath()).isEmpty();
  }

  @Test
  void aFixedProgramAndACacheThatTurnsOverAreNoLeaks() {
    try (Child fixed = record(Jdk.current(), Sessions.class, "fixed", false, "fixed.jfr");
        Child cache = record(Jdk.newest(), LruCache.class, "fixed", true, "cache.jfr")) {
      fixed.finish().orFail();
      cache.finish().orFail();
    }
    Report both = Report.of(folder);

    assertThat(both.json().get("instances")).hasSize(2);
    assertThat(both.suspects()).isEmpty();
  }
}
