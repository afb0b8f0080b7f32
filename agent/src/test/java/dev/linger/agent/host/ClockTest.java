package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockTest {
  private long millis = 1_000_000;
  private final Clock clock = new Clock(() -> millis * 1_000_000, () -> millis);

  private void sampleThenPause(long sampled, long paused) {
    millis += sampled;
    clock.pause();
    millis += paused;
    clock.resume();
  }

  @Test
  void itStandsStillInAPauseAndRemembersWhenThatEnded() {
    sampleThenPause(5_000, 60_000);
    millis += 1_000;
    clock.resume();
    clock.pause();
    millis += 2_000;

    assertThat(clock.now()).isEqualTo(6_000);
    assertThat(clock.resumptions()).containsExactly(5_000L, 1_065_000L, 6_000L, 1_068_000L);
  }

  @Test
  void ofManyPausesItKeepsTheLongOnesAndTheLast() {
    sampleThenPause(5_000, 3_600_000);
    for (int i = 0; i < 1_000; i++) {
      sampleThenPause(10, 1);
    }

    assertThat(clock.resumptions())
        .hasSize(2 * Clock.MOST_PAUSES)
        .startsWith(5_000L, 4_605_000L)
        .endsWith(clock.now(), millis);
  }
}
