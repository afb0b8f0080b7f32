package dev.linger.agent.source;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LargeObjectBudgetTest {
  private static final long HEAP = 256 << 20;

  private final LargeObjectBudget budget = new LargeObjectBudget(HEAP);
  private long now;
  private long oneIn = 1;

  @Test
  void aModestFlowOfLargeObjectsIsSampledWhole() {
    assertThat(sampledOver(60, HEAP / 100)).isEqualTo(60 * (HEAP / 1000) * 10);
  }

  @Test
  void aFloodPinsOnlyASmallPartOfTheHeapEachSecond() {
    sampledOver(5, 16 * HEAP);

    assertThat(sampledOver(10, 16 * HEAP) / 10).isBetween(HEAP / 128, HEAP / 32);
  }

  @Test
  void afterAFloodLargeObjectsAreSampledWholeAgain() {
    sampledOver(5, 16 * HEAP);
    sampledOver(20, 0);

    assertThat(oneIn).isOne();
  }

  private long sampledOver(int seconds, long bytesPerSecond) {
    long sampled = 0;
    for (int tick = 0; tick < 10 * seconds; tick++) {
      sampled += bytesPerSecond / 10 / oneIn;
      now += 100;
      oneIn = budget.update(now, bytesPerSecond / 10);
    }
    return sampled;
  }
}
