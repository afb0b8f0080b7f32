package dev.linger.agent.dump;

/**
 * Limits the CPU time of the inspections that nobody asked for to a share of one core. It starts
 * with a credit, so that a short run gets its few inspections, and never saves up more than that.
 */
final class InspectionBudget {
  private static final long CREDIT_MILLIS = 400;

  /** Half of Linger's 1% of a core. The rest is for sampling, and for compiling this code. */
  private static final long MILLIS_PER_CPU_MILLI = 200;

  /** The time by which all inspections so far will have been paid for. */
  private long paidAt;

  boolean allows(long now) {
    return paidAt - now <= CREDIT_MILLIS * MILLIS_PER_CPU_MILLI;
  }

  void spend(long now, long cpuMillis) {
    paidAt = Math.max(paidAt, now) + cpuMillis * MILLIS_PER_CPU_MILLI;
  }
}
