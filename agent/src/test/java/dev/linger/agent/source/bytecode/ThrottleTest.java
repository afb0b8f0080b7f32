package dev.linger.agent.source.bytecode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.OptionalLong;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ThrottleTest {
  private static final long TICK_MILLIS = 100;
  private static final long HEAP = 256 << 20;
  private static final double MEGABYTE = 1e6;
  private static final double GIGABYTE = 1e9;

  /** Long enough for the extra samples of the first seconds to have faded. */
  private static final double SETTLING_SECONDS = 60;

  private final SplittableRandom random = new SplittableRandom(1);
  private Throttle throttle = new Throttle(OptionalLong.empty(), HEAP);
  private long objectSize = 32;
  private boolean dense;
  private long now;

  @Test
  void aBusyApplicationGivesAbout250SamplesASecond() {
    run(SETTLING_SECONDS, GIGABYTE);

    assertThat(run(10, GIGABYTE)[0]).isCloseTo(250, withinPercentage(2));
  }

  @Test
  void theCountdownRunsOutAbout8000TimesASecondAtMost() {
    run(SETTLING_SECONDS, 4 * GIGABYTE);

    assertThat(4 * GIGABYTE / throttle.interval()).isCloseTo(8_000, withinPercentage(2));
  }

  @Test
  void aQuietApplicationIsSampledAtTheFinestInterval() {
    run(SETTLING_SECONDS, MEGABYTE);

    assertThat(throttle.interval()).isEqualTo(16 << 10);
    assertThat(run(10, MEGABYTE)[0]).isCloseTo(MEGABYTE / (16 << 10), withinPercentage(3));
  }

  @Test
  void theFirstSecondsGetSeveralTimesAsManySamples() {
    run(2, GIGABYTE);

    assertThat(run(1, GIGABYTE)[0]).isCloseTo(2_250, withinPercentage(5));
  }

  @Test
  void aPointWithAHundredthOfTheBytesGetsATenthOfTheSamples() {
    run(SETTLING_SECONDS, GIGABYTE, GIGABYTE / 100);
    double[] samples = run(10, GIGABYTE, GIGABYTE / 100);

    assertThat(samples[0] / samples[1]).isCloseTo(10, withinPercentage(5));
  }

  @Test
  void aPointWithASurvivorIsPreferredForTenSeconds() {
    run(SETTLING_SECONDS, GIGABYTE, GIGABYTE);
    throttle.survived(1, now);
    run(1, GIGABYTE, GIGABYTE);
    double[] preferred = run(8, GIGABYTE, GIGABYTE);
    run(1, GIGABYTE, GIGABYTE);
    double[] later = run(8, GIGABYTE, GIGABYTE);

    assertThat(preferred[1] / preferred[0]).isCloseTo(6, withinPercentage(2));
    assertThat(later[1] / later[0]).isCloseTo(1, withinPercentage(2));
  }

  @Test
  void denseSamplingTakesASampleEvery48KilobytesUpTo16000ASecond() {
    dense = true;
    run(SETTLING_SECONDS, 100 * MEGABYTE);
    double moderate = run(5, 100 * MEGABYTE)[0];
    run(5, 4 * GIGABYTE);

    assertThat(moderate).isCloseTo(100 * MEGABYTE / (48 << 10), withinPercentage(2));
    assertThat(run(5, 4 * GIGABYTE)[0]).isCloseTo(16_000, withinPercentage(2));
  }

  @Test
  void aFixedIntervalIsKeptWhateverTheLoad() {
    throttle = new Throttle(OptionalLong.of(1 << 20), HEAP);
    run(SETTLING_SECONDS, 4 * GIGABYTE);

    assertThat(throttle.interval()).isEqualTo(1 << 20);
    assertThat(run(5, 4 * GIGABYTE)[0]).isCloseTo(4 * GIGABYTE / (1 << 20), withinPercentage(1));
  }

  @Test
  void aBurstIsSlowedBeforeTheNextUpdate() {
    double expiry = Throttle.chance(objectSize, throttle.interval());
    for (int i = 0; i < 3_999; i++) {
      throttle.sampled(0);
    }
    double before = throttle.expired(0, objectSize, expiry);
    throttle.sampled(0);

    assertThat(before).isEqualTo(expiry);
    assertThat(throttle.expired(0, objectSize, expiry)).isCloseTo(expiry / 2, withinPercentage(1));
    assertThat(throttle.expired(1, objectSize, expiry)).isEqualTo(expiry);
  }

  @Test
  void theMeasuredRatesFollowTheApplicationAndFallToZeroWhenItIdles() {
    run(5, GIGABYTE, GIGABYTE / 4);

    assertThat(throttle.bytesPerSecond()).isCloseTo(1.25 * GIGABYTE, withinPercentage(1));
    assertThat(throttle.objectsPerSecond(1)).isCloseTo(GIGABYTE / 4 / 32, withinPercentage(1));

    run(10);

    assertThat(throttle.bytesPerSecond()).isZero();
    assertThat(throttle.interval()).isEqualTo(16 << 10);
  }

  @Test
  void sampledLargeObjectsTakeAQuarterOfTheHeapIn16SecondsAtMost() {
    objectSize = 1 << 20;
    run(SETTLING_SECONDS, GIGABYTE);

    assertThat(run(16, GIGABYTE)[0] * 16 * (double) objectSize)
        .isCloseTo(HEAP / 4.0, withinPercentage(10));
  }

  @Test
  void aSecondUpdateInTheSameMillisecondChangesNothing() {
    run(5, GIGABYTE);
    double interval = throttle.interval();
    throttle.update(now, dense);

    assertThat(throttle.interval()).isEqualTo(interval);
  }

  /** Lets each point allocate some bytes a second, and gives its expected samples a second. */
  private double[] run(double seconds, double... bytesPerSecond) {
    double[] samples = new double[bytesPerSecond.length];
    for (long end = now + Math.round(seconds * 1000); now < end; ) {
      double expiry = Throttle.chance(objectSize, throttle.interval());
      for (int point = 0; point < bytesPerSecond.length; point++) {
        double objects = bytesPerSecond[point] * TICK_MILLIS / 1000 / (double) objectSize;
        for (int left = (int) (objects * expiry + random.nextDouble()); left > 0; left--) {
          samples[point] += throttle.expired(point, objectSize, expiry) / expiry / seconds;
        }
      }
      now += TICK_MILLIS;
      throttle.update(now, dense);
    }
    return samples;
  }
}
