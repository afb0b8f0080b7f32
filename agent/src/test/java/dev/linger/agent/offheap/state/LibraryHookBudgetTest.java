package dev.linger.agent.offheap.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.offheap.state.HookTable.Rate;
import org.junit.jupiter.api.Test;

class LibraryHookBudgetTest {
  private static final int LEAST = 8_192;

  private final LibraryHookBudget budget = new LibraryHookBudget(LEAST, 1_000);
  private Rate rate = budget.initial();
  private long now;

  /**
   * Plays the hooks, at 20 microseconds a sample, while a library allocates at this rate, and gives
   * the samples taken.
   */
  private int run(int seconds, double bytesPerSecond) {
    int samples = 0;
    for (int tick = 0; tick < 10 * seconds; tick++) {
      int interval = rate.interval();
      int credit = rate.credit();
      for (double left = bytesPerSecond / 10; (left -= interval) > 0; samples++) {
        interval += credit <= 0 ? interval / 1024 + 1 : 0;
        credit -= 5;
      }
      now += 100;
      rate = budget.refill(new Rate(interval, credit), now);
    }
    return samples;
  }

  @Test
  void steadyLoadSettlesNearTheBudget() {
    run(60, 500e6);

    assertThat(run(300, 500e6) / 300).isBetween(80, 210);
  }

  @Test
  void burstsBetweenIdleSpellsStayNearTheBudgetToo() {
    int samples = 0;
    for (int burst = 0; burst < 60; burst++) {
      samples += run(1, 1e9) + run(9, 0);
    }

    assertThat(samples / 600).isLessThan(300);
  }

  @Test
  void theIntervalReturnsToItsLeastAfterTheLoad() {
    run(10, 5e9);
    run(40, 0);

    assertThat(rate.interval()).isEqualTo(LEAST);
  }
}
