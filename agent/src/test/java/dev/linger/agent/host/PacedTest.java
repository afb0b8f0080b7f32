package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PacedTest {
  private static final long MILLI = 1_000_000;

  private long now;
  private final Paced paced = new Paced(() -> now, 100);

  /** Does the work, and gives the milliseconds until it is due again. */
  private long restAfter(long costMillis) {
    assertThat(paced.begin()).isTrue();
    now += costMillis * MILLI;
    paced.done();
    long start = now;
    while (!paced.begin()) {
      now += MILLI;
    }
    return (now - start) / MILLI;
  }

  @Test
  void workThatStaysCostlyRestsAThousandTimesItsCostButOneSlowRunDoesNot() {
    assertThat(restAfter(0)).isEqualTo(100);
    assertThat(restAfter(5)).isEqualTo(100);
    assertThat(restAfter(5)).isEqualTo(5_000);
    assertThat(restAfter(0)).isEqualTo(100);
  }

  @Test
  void urgentWorkRestsFiftyTimesItsCost() {
    restAfter(15);
    assertThat(paced.begin()).isTrue();
    now += 15 * MILLI;
    paced.done();

    now += 749 * MILLI;
    assertThat(paced.begin(true)).isFalse();
    now += MILLI;
    assertThat(paced.begin(false)).isFalse();
    assertThat(paced.begin(true)).isTrue();
  }
}
