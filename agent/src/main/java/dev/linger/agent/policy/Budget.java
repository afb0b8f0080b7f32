package dev.linger.agent.policy;

/**
 * A share of one core, with a credit that it starts with and never exceeds. Times are in
 * milliseconds.
 */
final class Budget {
  private final double share;
  private final double credit;

  /** The time by which all that has been spent will have been earned. */
  private double paidAt;

  Budget(double share, double credit) {
    this.share = share;
    this.credit = credit;
  }

  /**
   * The CPU time that may be spent now. Work cannot be priced beforehand, so it can be negative.
   */
  double left(long now) {
    return credit - Math.max(0, paidAt - (double) now) * share;
  }

  void spend(long now, double cpuMillis) {
    paidAt = Math.max(paidAt, (double) now) + cpuMillis / share;
  }
}
