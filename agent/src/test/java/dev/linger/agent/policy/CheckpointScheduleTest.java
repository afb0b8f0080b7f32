package dev.linger.agent.policy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointScheduleTest {
  private static final long START = -40_000;

  @ParameterizedTest
  @CsvSource({"false, 120", "true, 80"})
  void theFileIsNeverAMinuteOldAlthoughSearchesHoldTheThreadUp(boolean calm, int mostWrites) {
    CheckpointSchedule schedule = new CheckpointSchedule(true, START);
    long written = START;
    int writes = 0;

    for (long now = START; now < START + 3_600_000; now += now % 7 == 0 ? 10_100 : 100) {
      assertThat(now - written).isLessThan(60_000);
      if (schedule.isDue(now, calm)) {
        schedule.written(now, false);
        written = now;
        writes++;
      }
    }

    assertThat(writes).isLessThanOrEqualTo(mostWrites);
  }

  @Test
  void aSearchIsWrittenSoonAfterACheckpointButNotSoonAfterAnotherSearch() {
    CheckpointSchedule schedule = new CheckpointSchedule(true, 0);

    schedule.written(30_000, false);
    assertThat(schedule.wantsSearchWritten(31_000)).isTrue();
    schedule.written(31_000, true);
    assertThat(schedule.wantsSearchWritten(40_000)).isFalse();
    assertThat(schedule.isDue(60_000, false)).isFalse();
  }

  @Test
  void withoutPeriodicDumpsThereAreNone() {
    CheckpointSchedule schedule = new CheckpointSchedule(false, 0);

    assertThat(schedule.isDue(3_600_000, false) || schedule.wantsSearchWritten(3_600_000))
        .isFalse();
  }
}
