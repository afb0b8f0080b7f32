package dev.linger.agent.source.jvm;

/**
 * Chooses the finest interval whose samples fit a budget of CPU time.
 *
 * <p>The interval widens as soon as sampling costs too much. It narrows only as the application
 * works, and not as time passes, so an idle spell leaves it ready for the next burst.
 */
final class IntervalControl {
  static final int FINEST = 16 << 10;
  private static final int COARSEST = 16 << 20;

  /** The share of the application's CPU time that sampling may take. */
  private static final double SHARE = 0.01;

  /** A lightly loaded service is sampled as if it used this much of a core. */
  private static final double LEAST_LOAD = 0.25;

  /** The interval halves at most once for this much budget, which a second of CPU time earns. */
  private static final double HALF_LIFE_NANOS = 10e6;

  /** Less cost and budget than this are too little to judge by. */
  private static final double WINDOW_NANOS = 1e6;

  private volatile double addedShare;
  private double interval = FINEST;
  private double intervalTimesMillis;
  private long lastMillis;
  private long lastCpuNanos;

  // Sums over the window.
  private double cost;
  private double costTimesInterval;
  private double budget;
  private double earned;

  IntervalControl(long cpuNanos) {
    lastCpuNanos = cpuNanos;
  }

  /** From now on, lets sampling take this share of a core as well. Any thread may call it. */
  void addShare(double share) {
    addedShare = share;
  }

  /** Counts the CPU time of a sample that was drawn with the given interval. */
  void spent(double nanos, long drawnWith) {
    cost += nanos;
    costTimesInterval += nanos * (double) drawnWith;
  }

  /** The interval from now on, given the time of sampling and the process's CPU time. */
  int update(long now, long cpuNanos) {
    double wall = (double) (now - lastMillis) * 1e6;
    double cpu = (double) (cpuNanos - lastCpuNanos);
    double added = addedShare * wall;
    intervalTimesMillis += interval * (double) (now - lastMillis);
    lastMillis = now;
    lastCpuNanos = cpuNanos;
    earned += SHARE * cpu + added;
    budget += SHARE * Math.max(cpu, LEAST_LOAD * wall) + added;
    if (budget > 0 && Math.max(cost, budget) >= WINDOW_NANOS) {
      double affordable = costTimesInterval / budget;
      double narrowest = interval * Math.pow(0.5, earned / HALF_LIFE_NANOS);
      interval = Math.min(COARSEST, Math.max(FINEST, Math.max(affordable, narrowest)));
      cost = 0;
      costTimesInterval = 0;
      budget = 0;
      earned = 0;
    }
    return (int) interval;
  }

  /** The bytes that a sample stands for now, or on average over the run if that is more. */
  double resolution() {
    return Math.max(interval, intervalTimesMillis / (double) Math.max(1, lastMillis));
  }
}
