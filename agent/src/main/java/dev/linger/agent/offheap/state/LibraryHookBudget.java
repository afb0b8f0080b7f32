package dev.linger.agent.offheap.state;

/**
 * Steers the hooks in native libraries to a cost. A credit is 4 microseconds of sampling. They
 * lengthen the interval themselves when their credit is spent; this earns credit, and shortens the
 * interval again.
 */
final class LibraryHookBudget {
  /** A sample takes at least one, so this also bounds how fast the hooks' table can fill. */
  private static final int MOST_CREDIT = 1_500;

  /** What a burst took beyond its credit is paid back, for at most this long. */
  private static final int DEBT_SECONDS = 25;

  private static final int LEAST_REFILL = 25;

  private final int leastInterval;
  private final int perSecond;
  private long refilledAt;
  private int granted;

  LibraryHookBudget(int leastInterval, int perSecond) {
    this.leastInterval = leastInterval;
    this.perSecond = perSecond;
    this.granted = MOST_CREDIT;
  }

  HookTable.Rate initial() {
    return new HookTable.Rate(leastInterval, granted);
  }

  HookTable.Rate refill(HookTable.Rate rate, long now) {
    int earned = (int) Math.min(MOST_CREDIT, (now - refilledAt) * perSecond / 1000);
    if (earned < LEAST_REFILL) {
      return rate;
    }
    boolean toSpare = rate.credit() > 0 && 2 * (granted - rate.credit()) < earned;
    refilledAt = now;
    granted = Math.min(MOST_CREDIT, Math.max(-DEBT_SECONDS * perSecond, rate.credit()) + earned);
    return new HookTable.Rate(
        toSpare ? Math.max(leastInterval, rate.interval() / 4 * 3) : rate.interval(), granted);
  }
}
