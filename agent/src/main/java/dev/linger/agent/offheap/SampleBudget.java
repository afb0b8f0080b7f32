package dev.linger.agent.offheap;

/**
 * Steers the hooks in native libraries to a number of samples a second. They lengthen the interval
 * themselves when their credit is spent; this earns credit, and shortens the interval again.
 */
final class SampleBudget {
  /** With less credit than this to spare, the interval is about right. */
  private static final int SPARE = 32;

  private final int leastInterval;
  private final int perSecond;
  private long refilledAt;

  SampleBudget(int leastInterval, int perSecond) {
    this.leastInterval = leastInterval;
    this.perSecond = perSecond;
  }

  HookTable.Rate initial() {
    return new HookTable.Rate(leastInterval, mostCredit());
  }

  /** Five seconds' worth, which is all that a burst after an idle spell can cost. */
  private int mostCredit() {
    return 5 * perSecond;
  }

  HookTable.Rate refill(HookTable.Rate rate, long now) {
    int earned = (int) Math.min(mostCredit(), (now - refilledAt) * perSecond / 1000);
    if (earned < SPARE / 4) {
      return rate;
    }
    refilledAt = now;
    return new HookTable.Rate(
        rate.credit() > SPARE ? Math.max(leastInterval, rate.interval() / 4 * 3) : rate.interval(),
        Math.min(mostCredit(), Math.max(0, rate.credit()) + earned));
  }
}
