package dev.linger.events.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowthTest {
  private static final double STEP = 4 << 20;

  /** The levels lie a second apart, and the floor is 10. */
  private static Growth of(String levels, double variance) {
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    for (String level : levels.split(" ", -1)) {
      readings.put(
          readings.size() * 1000L, Curve.Level.reading(Double.parseDouble(level), variance));
    }
    return Growth.of(Curve.ofReadings(readings), 0, readings.lastKey(), 10);
  }

  @ParameterizedTest
  @CsvSource({
    "0 10 20 30, 0, STEADY",
    "0 10 220 230, 0, STEADY",
    "0 15 25 31, 0, SLOWING",
    "0 20 30 32, 0, LEVELLING_OFF",
    "0 0 0 30, 0, STEPS",
    "0 3 6 9, 0, SMALL",
    "0 10 20 30, 100, NOISE",
    "0 40 10 15 20 25 30, 0, RELEASED"
  })
  void aWindowHasTheShapeOfItsThirds(String levels, double variance, Growth.Shape shape) {
    assertThat(of(levels, variance).shape()).isEqualTo(shape);
  }

  @Test
  void aStepCountsForNeitherSizeNorRate() {
    Growth growth = of("0 10 220 230", 0);

    assertThat(growth.bytes()).isEqualTo(30);
    assertThat(growth.bytesPerSecond()).isEqualTo(10);
  }

  @Test
  void aLeakInFewStepsHasNotSlowedJustBecauseTheNextIsDue() {
    assertThat(inSteps(16_400, 1_100, 4_400, 6_800, 8_100, 9_800, 11_500, 13_000))
        .isEqualTo(Growth.Shape.STEADY);
  }

  @Test
  void stepsThatGetEverRarerHave() {
    assertThat(inSteps(16_000, 500, 1_000, 2_000, 3_000, 4_500, 6_000, 9_000, 13_000))
        .isNotEqualTo(Growth.Shape.STEADY);
  }

  @Test
  void stepsBetweenRareReadingsAreNoSlope() {
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    for (long time : new long[] {2_000, 4_000, 6_000, 40_000, 60_000}) {
      readings.put(
          time, Curve.Level.reading(time < 40_000 ? 0 : time < 60_000 ? STEP : 2 * STEP, 0));
    }

    assertThat(Trend.since(0).in(Curve.ofReadings(readings), 10).shape().isRising()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"40000, true", "61000, false"})
  void rareSearchesShowWhetherAHolderHasFilledUp(long capacity, boolean slowing) {
    NavigableMap<Long, Curve.Level> counted = new TreeMap<>();
    for (long time : new long[] {2_000, 5_000, 20_000, 61_000}) {
      counted.put(time, Curve.Level.reading((double) Math.min(time, capacity), 0));
    }
    Curve line = Curve.ofHistory(time -> Curve.Level.reading((double) time, 0), 61_000, t -> 1);

    assertThat(Searches.showSlowing(Curve.ofReadings(counted), Growth.of(line, 0, 61_000, 10)))
        .isEqualTo(slowing);
  }

  @Test
  void rareReadingsOnOneLineAreASlopeWhereverTheyFall() {
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    for (long time : new long[] {2_000, 19_000, 24_000, 55_000, 61_000}) {
      readings.put(time, Curve.Level.reading((double) time, 0));
    }

    assertThat(Trend.since(0).in(Curve.ofReadings(readings), 20_000).shape())
        .isEqualTo(Growth.Shape.STEADY);
  }

  @Test
  void aStepBetweenRareReadingsDoesNotHideTheGrowthThatFollowsIt() {
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    readings.put(5_000L, Curve.Level.reading(0, 0));
    for (long time = 13_000; time <= 21_000; time += 2_000) {
      readings.put(time, Curve.Level.reading(200_000 + 8 * (double) (time - 13_000), 0));
    }

    Growth growth = Trend.since(0).in(Curve.ofReadings(readings), 20_000);

    assertThat(growth.shape()).isEqualTo(Growth.Shape.STEADY);
    assertThat(growth.bytesPerSecond()).isBetween(7_900.0, 8_100.0);
  }

  private static Growth.Shape inSteps(long now, long... times) {
    Curve curve =
        Curve.ofHistory(
            time ->
                new Curve.Level(
                    STEP * (double) LongStream.of(times).filter(at -> at <= time).count(), 0, 1, 0),
            now,
            time -> (double) time);
    return Trend.since(0).in(curve, STEP / 4).shape();
  }
}
