package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Pool;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadingsTest {
  private final Readings history = new Readings(256);

  private Pool pool() {
    return history.toPool(Pool.Kind.MALLOC, -1);
  }

  @Test
  void afterAMonthEachPointIsNarrowForItsAgeAndTheFirstIsStillThere() {
    long month = 30 * 86_400_000L;
    for (long time = 0; time <= month; time += time < month - 3_600_000 ? 30_000 : 500) {
      history.add(time, time, 0);
    }

    List<Long> times = pool().times();
    assertThat(times).hasSize(256).isSorted().startsWith(0L).endsWith(month);
    for (int i = 1; i < times.size(); i++) {
      assertThat(times.get(i) - times.get(i - 1))
          .isLessThanOrEqualTo(500 + (month - times.get(i)) / 8);
    }
    assertThat(times.stream().filter(time -> time > month - 1_800_000).count()).isGreaterThan(80);
  }

  @Test
  void joinedPointsKeepTheTroughsOfASawtoothWithTheirExplainedPart() {
    for (long time = 0; time < 100_000; time++) {
      history.add(time, 100 + time % 10, time % 10);
    }

    assertThat(pool().levels().subList(0, 100)).containsOnly(100L);
    assertThat(pool().explained().subList(0, 100)).containsOnly(0L);
    assertThat(pool().level()).isEqualTo(109);
  }

  @Test
  void anUnknownLevelIsLeftOutAndALateReadingReplacesTheLast() {
    history.add(1, -1, 0);
    history.add(5, 50, 0);
    history.add(4, 60, 0);

    assertThat(pool().times()).containsExactly(5L);
    assertThat(pool().levels()).containsExactly(60L);
  }

  @Test
  void ofCountsThatDoNotChangeOnlyTheFirstAndTheLastAreKept() {
    for (long time = 0; time < 1_000; time++) {
      history.addCount(time, time < 400 ? 7 : 9);
    }

    assertThat(history.times()).containsExactly(0L, 399L, 400L, 999L);
    assertThat(history.levels()).containsExactly(7L, 7L, 9L, 9L);
  }
}
