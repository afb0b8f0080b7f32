package dev.linger.agent.source.bytecode;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BlindnessTest {
  private final Blindness blindness = new Blindness();
  private long now = 5_000;

  @BeforeEach
  void settle() {
    assertThat(isBlindAt(10, 2)).isFalse();
  }

  @Test
  void growthThatNoSampleExplainsIsNoticed() {
    assertThat(isBlindAt(18, 2)).isTrue();
  }

  @Test
  void growthThatTheSamplesExplainIsNot() {
    assertThat(isBlindAt(18, 10)).isFalse();
  }

  @Test
  void onlyTheFirstSearchExcusesGrowth() {
    blindness.afterSearch();
    assertThat(isBlindAt(18, 2)).isFalse();

    blindness.afterSearch();
    assertThat(isBlindAt(26, 2)).isTrue();
  }

  /** The answer after two collections, two seconds apart, that leave the same megabytes. */
  private boolean isBlindAt(long heap, int sampled) {
    blindness.afterCollection(now, heap << 20, sampled << 20, 0);
    now += 2_000;
    return blindness.afterCollection(now, heap << 20, sampled << 20, 0);
  }
}
