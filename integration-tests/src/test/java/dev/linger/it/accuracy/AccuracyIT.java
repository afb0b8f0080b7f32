package dev.linger.it.accuracy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.events.verdict.common.Estimate;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import dev.linger.it.harness.Setup;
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
@Tag("ci")
class AccuracyIT {
  private static final double TOLERANCE_PERCENT = 15;

  /** The countdown charges each plain object 32 bytes, so those get the fewest samples. */
  private static final String DENSE = "interval=2k,samples=65536";

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void everyWayToAllocateIsCountedOnceWhenCompiled(Setup setup) {
    assertEachWay(run(setup, "platform", DENSE, "-Xmn32m"));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void estimatesHoldOnZgc(Setup setup) {
    // On a busy machine ZGC falls behind, and the samples that wait for it would be thinned.
    String paced = "-DwaitForCollections=true";
    assertEachWay(
        run(setup, "platform", DENSE, "-XX:+UseZGC", "-XX:ZCollectionInterval=0.2", paced));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void estimatesHoldOnVirtualThreads(Setup setup) {
    assumeTrue(setup.jdk().feature() >= 21, "needs JDK 21 or later, for virtual threads");
    assertEachWay(run(setup, "virtual", DENSE, "-Xmn32m"));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void estimatesHoldWithAQueueFarSmallerThanTheNumberOfSamples(Setup setup) {
    assertTotals(run(setup, "platform", "interval=4k,samples=4096", "-Xmn32m"));
    assertThat(Emissions.lastIn(recording()).objects().size()).isBetween(512, 4_096);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void estimatesHoldWhenCollectionsAreRare(Setup setup) {
    Measurement measured =
        run(
            setup,
            "platform",
            "interval=16k,samples=16384",
            "-XX:+UseSerialGC",
            "-Xmx2g",
            "-Xms2g",
            "-Xmn1500m");
    assertThat(measured.truth().number("collections")).isLessThanOrEqualTo(2);
    assertTotals(measured);
  }

  /**
   * Before JDK 25, the JVM's sampler gives some of the arrays' samples to the small objects. The
   * stated interval is one of 95%, so it is doubled here, for about one miss in 10,000.
   */
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void theStatedIntervalCoversTheBiasBesideLargeArrays(Jdk jdk) {
    Outcome truth =
        Jvm.of(jdk, BesideLargeArrays.class)
            .agent("file=" + recording(), "sampler=jvm", "interval=512k")
            .flags("-Xmx600m", "-XX:+UseG1GC")
            .run()
            .orFail();

    Estimate small =
        Estimate.of(Emissions.madeAt(Emissions.lastIn(recording()), "BesideLargeArrays.keepSmall"));
    double widened = 2;
    assertThat((double) truth.number("kept"))
        .isBetween(
            small.bytes() - widened * (small.bytes() - small.low()),
            small.bytes() + widened * (small.high() - small.bytes()));
    // An interval that is wide enough covers anything. There are 375 samples, or 5% of error.
    double kept = (double) truth.number("kept");
    double bias = jdk.feature() < 25 ? 2.5 : 1;
    assertThat(small.bytes()).isBetween(0.75 * kept, 1.25 * bias * kept);
    assertThat((double) small.low()).isGreaterThan(0.7 * kept / bias);
    assertThat((double) small.high()).isLessThan(1.4 * bias * bias * kept);
  }

  private record Measurement(Outcome truth, Report report) {
    long estimate(String retention, String way) {
      return report.sitesAt("Retention." + retention).stream()
          .filter(site -> site.madeAt("Ways." + way))
          .mapToLong(Report.Entry::liveBytes)
          .sum();
    }
  }

  private Measurement run(Setup setup, String threads, String options, String... flags) {
    Outcome truth =
        Jvm.of(setup.jdk(), Retention.class)
            // So many samples can take longer to write than the default lets the exit wait.
            .agent("file=" + recording(), "cutoff=90s", setup.option(), options)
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
