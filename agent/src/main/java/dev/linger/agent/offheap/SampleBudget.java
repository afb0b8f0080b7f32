package dev.linger.agent.offheap;

/**
 * Steers the hooks in native libraries to a number of samples a second. They lengthen the interval
 * themselves when their credit is spent; this earns credit, and shortens the interval again.
 */
final class SampleBudget {
  private static final int CREDIT_SECONDS = 5;

  /** What a burst took beyond its credit is paid back, for at most this long. */
  private static final int DEBT_SECONDS = 25;

  private static final int LEAST_REFILL = 8;

  private final int leastInterval;
  private final int perSecond;
  private long refilledAt;
  private int granted;

  SampleBudget(int leastInterval, int perSecond) {
    this.leastInterval = leastInterval;
    this.perSecond = perSecond;
    this.granted = CREDIT_SECONDS * perSecond;
  }

  HookTable.Rate initial() {
    return new HookTable.Rate(leastInterval, granted);
  }

  HookTable.Rate refill(HookTable.Rate rate, long now) {
    int most = CREDIT_SECONDS * perSecond;
    int earned = (int) Math.min(most, (now - refilledAt) * perSecond / 1000);
    if (earned < LEAST_REFILL) {
      return rate;
    }
    boolean toSpare = rate.credit() > 0 && 2 * (granted - rate.credit()) < earned;
    refilledAt = now;
    granted = Math.min(most, Math.max(-DEBT_SECONDS * perSecond, rate.credit()) + earned);
    return new HookTable.Rate(
        toSpare ? Math.max(leastInterval, rate.interval() / 4 * 3) : rate.interval(), granted);
  }
}
