package dev.linger.agent.dump;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InspectionBudgetTest {
  private static final long HOUR = 3_600_000;

  private final InspectionBudget budget = new InspectionBudget();

  private long spentBetween(long from, long until, long cost) {
    long spent = 0;
    for (long now = from; now < until; now += 1000) {
      if (budget.allows(now)) {
        budget.spend(now, cost);
        spent += cost;
      }
    }
    return spent;
  }

  @Test
  void aShortRunGetsAnInspectionEverySecondIfTheyAreCheap() {
    assertThat(spentBetween(2000, 6000, 80)).isEqualTo(4 * 80);
  }

  @Test
  void aLongRunSpendsAboutHalfAPerCentOfACore() {
    assertThat(spentBetween(0, HOUR, 700)).isBetween(HOUR / 250, HOUR / 180);
  }

  @Test
  void anIdleDayEarnsNoBurst() {
    assertThat(spentBetween(24 * HOUR, 24 * HOUR + 30_000, 700)).isEqualTo(700);
  }
}
