package dev.linger.agent.dump;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class InspectionScheduleTest {
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;
  private static final double MB = 1 << 20;

  /** The times of the inspections in a run in which survivors are made at a steady pace. */
  private static List<Long> inspections(long length, long cpuMillis, double bytesPerMilli) {
    return inspections(
        length,
        cpuMillis,
        now ->
            new InspectionSchedule.Situation(
                HOUR, 1 << 30, false, since -> (double) (now - since) * bytesPerMilli));
  }

  private static List<Long> inspections(
      long length, long cpuMillis, LongFunction<InspectionSchedule.Situation> situation) {
    InspectionSchedule schedule = new InspectionSchedule();
    List<Long> times = new ArrayList<>();
    for (long now = 0; now <= length; now += 100) {
      if (schedule.isDue(now, situation.apply(now))) {
        times.add(now);
        schedule.inspected(now, now + cpuMillis, cpuMillis);
      }
    }
    return times;
  }

  @Test
  void aHeapInWhichNothingSurvivesIsLeftAlone() {
    assertThat(inspections(HOUR, 1, 0)).isEmpty();
  }

  @Test
  void aGrowingHeapIsInspectedEarlyAndThenOnceAMinute() {
    List<Long> times = inspections(HOUR, 1, MB / 1000);

    assertThat(times).filteredOn(time -> time < 6_000).hasSizeGreaterThanOrEqualTo(3);
    assertThat(times).filteredOn(time -> time > HOUR / 2).hasSizeBetween(29, 30);
  }

  @Test
  void costlyInspectionsAreRareEnoughToStayWithinTheBudget() {
    assertThat(inspections(HOUR, 3_000, MB / 1000)).hasSizeBetween(6, 8);
  }

  @Test
  void aDumpThatIsAboutToComeTakesTheInspectionsPlace() {
    assertThat(
            inspections(
                HOUR, 1, now -> new InspectionSchedule.Situation(100, 0, true, since -> 100 * MB)))
        .isEmpty();
  }

  @Test
  void suddenGrowthDoesNotWaitForTheUsualGap() {
    InspectionSchedule schedule = new InspectionSchedule();
    schedule.inspected(HOUR, HOUR, 0);

    assertThat(
            schedule.isDue(
                HOUR + 10_000, new InspectionSchedule.Situation(HOUR, 0, false, since -> MB)))
        .isFalse();
    assertThat(
            schedule.isDue(
                HOUR + 11_000, new InspectionSchedule.Situation(HOUR, 0, false, since -> 50 * MB)))
        .isTrue();
  }
}
