package dev.linger.agent.offheap.intake;

import dev.linger.agent.host.SplitMix;

/**
 * Picks which blocks of one kind get a stack: all of them while they are few, then by bytes. The
 * counters are updated without synchronisation, since each weight uses the chance actually applied.
 */
final class NativeSampleBudget {
  private static final int CREDIT = 4_000;
  private static final int PER_SECOND = 300;
  private static final int STEP = 32;

  private double interval;
  private int credit = CREDIT;
  private int taken;
  private long refilledAt;

  /** The bytes that a block stands for if it is picked, else 0. */
  double weigh(long size, long seed) {
    double mean = interval;
    double chance = 1;
    if (mean > 0) {
      double roll = SplitMix.uniform(seed);
      if (roll * mean > (double) size) {
        return 0;
      }
      chance = -Math.expm1((double) -size / mean);
      if (roll > chance) {
        return 0;
      }
    }
    if (--credit < 0 && ++taken >= STEP) {
      taken = 0;
      interval = Math.max(2 * mean, (double) size);
    }
    return (double) Math.max(1, size) / chance;
  }

  void refill(long now) {
    int earned = (int) Math.min(CREDIT, (now - refilledAt) * PER_SECOND / 1000);
    if (earned >= STEP / 2) {
      refilledAt = now;
      if (credit > STEP) {
        interval = interval < 16 ? 0 : interval * 0.75;
      }
      credit = Math.min(CREDIT, Math.max(0, credit) + earned);
    }
  }

  double interval() {
    return interval;
  }
}
