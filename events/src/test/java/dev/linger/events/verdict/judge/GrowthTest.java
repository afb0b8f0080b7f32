package dev.linger.events.verdict.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.verdict.measure.Series;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowthTest {
  private static final double FLOOR = 10;

  /** The levels lie a second apart. */
  private static Series series(String levels) {
    NavigableMap<Long, Double> readings = new TreeMap<>();
    for (String level : levels.split(" ", -1)) {
      readings.put(readings.size() * 1000L, Double.parseDouble(level));
    }
    return Series.of(readings);
  }

  private static Growth of(String levels) {
    Series series = series(levels);
    return Growth.of(
        series, cut -> Math.max(0, Math.round(cut * (double) series.end() / 4)), FLOOR);
  }

  @ParameterizedTest
  @CsvSource({
    "0 10 20 30 40, STEADY",
    "0 15 27 37 44, SLOWING",
    "0 20 20 20 40, UNEVEN",
    "0 40, UNEVEN",
    "0 1 2 3 4, EARLY",
    "0 2 2 2 4, SMALL",
    "0 20 30 32 32, LEVEL",
    "0 0 0 0 30, LEVEL",
    "0 5 10 50 20 25 30 35 40, RELEASED"
  })
  void aWindowHasTheShapeOfItsQuarters(String levels, Growth.Shape shape) {
    assertThat(of(levels).shape()).isEqualTo(shape);
  }

  @Test
  void aStepCountsForNeitherSizeNorRate() {
    Growth growth = of("0 1 2 3 4 5 206 207 208 209 210 211 212 213 214 215 216");

    assertThat(growth.shape()).isEqualTo(Growth.Shape.STEADY);
    assertThat(growth.bytes()).isEqualTo(16);
    assertThat(growth.bytesPerSecond()).isEqualTo(1);
  }

  @Test
  void threeChunksOfAPoolAreTooFewRisesForALeak() {
    assertThat(inSteps(4_200, 500, 2_000, 3_800)).isEqualTo(Growth.Shape.UNEVEN);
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
  void aRiseBetweenRareReadingsIsNeitherALeakNorDismissed() {
    NavigableMap<Long, Long> readings =
        new TreeMap<>(Map.of(2_000L, 0L, 4_000L, 2L, 6_000L, 4L, 40_000L, 38L, 60_000L, 58L));

    assertThat(Trend.since(0).in(Series.of(readings), FLOOR).shape())
        .isEqualTo(Growth.Shape.UNEVEN);
  }

  @Test
  void aStepBetweenRareReadingsDoesNotHideTheGrowthThatFollowsIt() {
    NavigableMap<Long, Long> readings = new TreeMap<>(Map.of(5_000L, 0L));
    for (long time = 13_000; time <= 33_000; time += 2_000) {
      readings.put(time, 200_000 + 8 * (time - 13_000));
    }

    Growth growth = Trend.since(0).in(Series.of(readings), 20_000);

    assertThat(growth.shape()).isEqualTo(Growth.Shape.STEADY);
    assertThat(growth.bytesPerSecond()).isCloseTo(8_000, withinPercentage(15));
  }

  private static Growth.Shape inSteps(long now, long... times) {
    NavigableMap<Long, Long> readings = new TreeMap<>();
    for (long time = 0; time <= now; time += 50) {
      long moment = time;
      readings.put(time, 40 * LongStream.of(times).filter(at -> at <= moment).count());
    }
    return Trend.since(0).in(Series.of(readings), FLOOR).shape();
  }
}
