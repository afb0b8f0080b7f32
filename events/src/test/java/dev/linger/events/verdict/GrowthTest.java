package dev.linger.events.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GrowthTest {
  private static final double STEP = 4 << 20;

  @Test
  void aLeakInFewStepsHasNotSlowedJustBecauseTheNextIsDue() {
    assertThat(inSteps(16_400, 1_100, 4_400, 6_800, 8_100, 9_800, 11_500, 13_000)).isNotEmpty();
  }

  @Test
  void stepsThatGetEverRarerHave() {
    assertThat(inSteps(16_000, 500, 1_000, 2_000, 3_000, 4_500, 6_000, 9_000, 13_000)).isEmpty();
  }

  private static List<Growth> inSteps(long now, long... times) {
    return Growth.find(
        time ->
            new History.Level(
                STEP * (double) LongStream.of(times).filter(at -> at <= time).count(), 1, 0),
        now,
        STEP / 4);
  }
}
