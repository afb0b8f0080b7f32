package dev.linger.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Estimates against a known retained size. Each checked figure is meant to rest on a thousand
 * samples or more, so that 15% is over four standard errors: one miss in 100,000 checks or fewer.
 */
class AccuracyIT {
  private static final double TOLERANCE_PERCENT = 15;

  /** The countdown charges each plain object 32 bytes, so those get the fewest samples. */
  private static final String DENSE = "interval=2k,samples=65536";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void everyWayToAllocateIsCountedOnceWhenCompiled(Jdk jdk) {
    assertEachWay(run(jdk, "platform", DENSE, "-Xmn32m"));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void estimatesHoldOnZgc(Jdk jdk) {
    assertEachWay(run(jdk, "platform", DENSE, "-XX:+UseZGC", "-XX:ZCollectionInterval=0.2"));
  }

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void estimatesHoldOnVirtualThreads(Jdk jdk) {
    assumeTrue(jdk.feature() >= 21);
    assertEachWay(run(jdk, "virtual", DENSE, "-Xmn32m"));
  }

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void estimatesHoldWithAQueueFarSmallerThanTheNumberOfSamples(Jdk jdk) {
    assertTotals(run(jdk, "platform", "interval=4k,samples=4096", "-Xmn32m"));
    assertThat(Emissions.lastIn(recording()).objects().size()).isBetween(512, 4_096);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void estimatesHoldWhenCollectionsAreRare(Jdk jdk) {
    Measurement measured =
        run(
            jdk,
            "platform",
            "interval=16k,samples=16384",
            "-XX:+UseSerialGC",
            "-Xmx2g",
            "-Xms2g",
            "-Xmn1500m");
    assertThat(measured.truth().number("collections")).isLessThanOrEqualTo(2);
    assertTotals(measured);
  }

  private record Measurement(Outcome truth, Report report) {
    long estimate(String retention, String way) {
      return report.sitesAt("Retention." + retention).stream()
          .filter(site -> site.madeAt("Ways." + way))
          .mapToLong(Report.Entry::liveBytes)
          .sum();
    }
  }

  private Measurement run(Jdk jdk, String threads, String options, String... flags) {
    Outcome truth =
        Jvm.of(jdk, Retention.class)
            // So many samples can take longer to write than the default lets the exit wait.
            .agent("file=" + recording(), "cutoff=90s", options)
            .flags("-Xmx600m", "-XX:CompileCommand=quiet")
            .flags("-XX:CompileCommand=dontinline," + Ways.class.getName() + "::*")
            .flags(flags)
            .arguments(threads)
            .in(folder)
            .run()
            .orFail();
    return new Measurement(truth, Report.of(recording()));
  }

  private Path recording() {
    return folder.resolve("retention.jfr");
  }

  private static void assertEachWay(Measurement measured) {
    assertSoftly(
        softly -> {
          for (String way : Ways.ALL.keySet()) {
            assertRetention(softly, measured, way, measured.truth().number(way));
          }
        });
  }

  /** For runs that keep too few samples to judge each way by itself. */
  private static void assertTotals(Measurement measured) {
    long kept = Ways.ALL.keySet().stream().mapToLong(measured.truth()::number).sum();
    assertSoftly(softly -> assertRetention(softly, measured, "", kept));
  }

  private static void assertRetention(
      SoftAssertions softly, Measurement measured, String way, long kept) {
    softly.assertThat(measured.estimate("keepNone", way)).as("keepNone %s", way).isZero();
    for (String retention : List.of("keepTenth", "keepAll")) {
      softly
          .assertThat(measured.estimate(retention, way))
          .as("%s %s", retention, way)
          .isCloseTo(kept, withinPercentage(TOLERANCE_PERCENT));
    }
  }
}
