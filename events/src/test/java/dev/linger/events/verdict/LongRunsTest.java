package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.DAY;
import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.HOUR;
import static dev.linger.events.verdict.Simulation.MB;
import static dev.linger.events.verdict.Simulation.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Suspect;
import dev.linger.events.verdict.judge.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded simulations of services that run for days, with searches as the agent makes them. */
class LongRunsTest {
  private static final double WEIGHT = MB / 8;
  private static final double MB_A_MINUTE = MB / MINUTE;
  private static final int SEEDS = 10;

  private static double dailyCycle(double t) {
    return 1 - 0.8 * Math.cos(2 * Math.PI * t / DAY);
  }

  private static double officeHours(double t) {
    return t % DAY > 8 * HOUR && t % DAY < 18 * HOUR ? 1 : 0;
  }

  /** Start-up data, and sessions that follow the load. */
  private static Simulation service(long seed, double length, DoubleUnaryOperator load) {
    return new Simulation(seed, length)
        .searchedEvery(Math.min(10 * MINUTE, length / 8))
        .load(load)
        .holder(
            "CATALOG",
            WEIGHT,
            t -> t < length / 1000 ? 100 * MB * 1000 / length : 0,
            (t, r) -> FOREVER)
        .holder(
            "SESSIONS",
            WEIGHT,
            t -> MB_A_MINUTE / 3 * load.applyAsDouble(t),
            (t, r) -> 30 * MINUTE);
  }

  private static void assertLeaks(Simulation simulation, double bytes) {
    List<Suspect> suspects = simulation.assess().suspects();

    assertThat(suspects).extracting(Suspect::holder).containsExactly("shop.Service.LEAK");
    assertThat((double) suspects.get(0).liveBytes()).isCloseTo(bytes, withinPercentage(20));
  }

  @Test
  void aLeakInTheLastHalfHourOfAMonthIsFound() {
    double month = 30 * DAY;
    for (int seed = 0; seed < SEEDS; seed++) {
      assertLeaks(
          service(seed, month, LongRunsTest::dailyCycle)
              .holder(
                  "LEAK",
                  WEIGHT,
                  t -> t > month - 30 * MINUTE ? MB_A_MINUTE : 0,
                  (t, r) -> FOREVER),
          30 * MB);
    }
  }

  @Test
  void aDailyCycleIsNoLeakAtAnyHour() {
    for (int hour = 0; hour < 48; hour++) {
      assertThat(service(hour, 3 * DAY + hour * HOUR, LongRunsTest::dailyCycle).assess().suspects())
          .as("hour %s", hour)
          .isEmpty();
      assertThat(
              service(hour, 3 * DAY + hour * HOUR, LongRunsTest::officeHours).assess().suspects())
          .as("hour %s", hour)
          .isEmpty();
    }
  }

  @Test
  void aLeakThatFollowsADailyCycleIsFoundAtAnyHour() {
    for (int hour = 0; hour < 24; hour++) {
      double length = 3 * DAY + hour * HOUR;
      assertLeaks(
          service(hour, length, LongRunsTest::dailyCycle)
              .holder("LEAK", WEIGHT, t -> MB / HOUR * dailyCycle(t), (t, r) -> FOREVER),
          MB / HOUR * (length - 0.8 * DAY / 2 / Math.PI * Math.sin(2 * Math.PI * length / DAY)));
    }
  }

  @Test
  void aLeakIsStillFoundInTheIdleNightAfterItsFirstDay() {
    for (int hour = 19; hour < 32; hour++) {
      assertLeaks(
          service(hour, hour * HOUR, LongRunsTest::officeHours)
              .holder("LEAK", WEIGHT, t -> 6 * MB / HOUR * officeHours(t), (t, r) -> FOREVER),
          60 * MB);
    }
  }

  @Test
  void aLargeFirstBurstCountsInFullWhereTheSamplesAreCoarse() {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertLeaks(
          service(seed, 2 * HOUR, t -> 1)
              .holder(
                  "LEAK",
                  2 * MB,
                  t -> t < HOUR ? 0 : t < HOUR + MINUTE ? 50 * MB_A_MINUTE : MB_A_MINUTE,
                  (t, r) -> FOREVER),
          109 * MB);
    }
  }

  @Test
  void burstsAreALeakWheneverTheDumpComes() {
    for (int minute = 5; minute < 60; minute += 3) {
      assertLeaks(
          service(minute, 5 * HOUR + minute * MINUTE, t -> 1)
              .holder(
                  "LEAK",
                  WEIGHT,
                  t -> t % HOUR < 4 * MINUTE ? 3 * MB_A_MINUTE : 0,
                  (t, r) -> FOREVER),
          72 * MB);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.3, 0.5, 0.7, 0.95})
  void aLargeStepIsNoLeakAndHidesNone(double when) {
    double length = 2 * HOUR;
    DoubleUnaryOperator step = t -> Math.abs(t - when * length) < 30 ? 3 * MB : 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      assertThat(
              service(seed, length, t -> 1)
                  .holder("TABLE", WEIGHT, step, (t, r) -> FOREVER)
                  .assess()
                  .verdict())
          .isEqualTo(Verdict.HEALTHY);
      assertThat(
              service(seed, length, t -> 1)
                  .holder(
                      "LEAK",
                      WEIGHT,
                      t -> step.applyAsDouble(t) + MB_A_MINUTE / 2,
                      (t, r) -> FOREVER)
                  .assess()
                  .suspects())
          .singleElement()
          .satisfies(
              leak ->
                  assertThat((double) leak.trend().bytesPerSecond())
                      .isCloseTo(MB_A_MINUTE / 2, withinPercentage(35)));
    }
  }

  @Test
  void searchesFindRareSurvivorsThatSamplesAreTooCoarseFor() {
    for (int seed = 0; seed < SEEDS; seed++) {
      assertLeaks(
          service(seed, 2 * HOUR, t -> 1)
              .holder("LEAK", 8 * MB, t -> 10 * MB / HOUR, (t, r) -> FOREVER),
          20 * MB);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {2, 10, MINUTE, 10 * MINUTE, HOUR, DAY})
  void batchesThatAreReleasedAreNoLeakAtAnyPoint(double period) {
    List<String> alarms = new ArrayList<>();
    for (int seen : new int[] {2, 3, 4, 7, 20, 90}) {
      for (double point = 0.02; point < 1; point += 0.08) {
        Assessment assessment =
            service(seen, (seen + point) * period, t -> 0)
                .holder("BATCH", 2 * WEIGHT, t -> 80 * MB / period, (t, r) -> period - t % period)
                .assess();
        if (!assessment.suspects().isEmpty()) {
          alarms.add(seen + point + " batches");
        }
      }
    }

    assertThat(alarms).isEmpty();
  }
}
