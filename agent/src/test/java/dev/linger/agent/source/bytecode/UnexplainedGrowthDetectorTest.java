package dev.linger.agent.source.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnexplainedGrowthDetectorTest {
  private final UnexplainedGrowthDetector unexplainedGrowth = new UnexplainedGrowthDetector();
  private long now = 5_000;

  @BeforeEach
  void settle() {
    assertThat(isUnexplainedAt(10, 2)).isFalse();
  }

  @Test
  void growthThatNoSampleExplainsIsNoticed() {
    assertThat(isUnexplainedAt(18, 2)).isTrue();
  }

  @Test
  void growthThatTheSamplesExplainIsNot() {
    assertThat(isUnexplainedAt(18, 10)).isFalse();
  }

  @Test
  void onlyTheFirstSearchExcusesGrowth() {
    unexplainedGrowth.afterSearch();
    assertThat(isUnexplainedAt(18, 2)).isFalse();

    unexplainedGrowth.afterSearch();
    assertThat(isUnexplainedAt(26, 2)).isTrue();
  }

  @Test
  void aPeakIsNotNoticedAndARiseIsAsSoonAsItIsLargeEnough() {
    assertThat(unexplainedGrowth.afterCollection(now + 1_000, 30 << 20, 2 << 20, 0)).isFalse();
    assertThat(unexplainedGrowth.afterCollection(now + 2_000, 10 << 20, 2 << 20, 0)).isFalse();

    assertThat(unexplainedGrowth.afterCollection(now + 3_000, 13 << 20, 2 << 20, 0)).isFalse();
    assertThat(unexplainedGrowth.afterCollection(now + 4_000, 16 << 20, 2 << 20, 0)).isTrue();
  }

  /** The answer after two collections, two seconds apart, that leave the same megabytes. */
  private boolean isUnexplainedAt(long heap, int sampled) {
    unexplainedGrowth.afterCollection(now, heap << 20, sampled << 20, 0);
    now += 2_000;
    return unexplainedGrowth.afterCollection(now, heap << 20, sampled << 20, 0);
  }
}
