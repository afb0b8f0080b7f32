package dev.linger.agent.source.bytecode;

/**
 * Notices when the samples fall behind the heap, which is the ground truth: its occupancy after
 * collection grows by more than they explain, or unsampled code starts to allocate much more.
 */
final class UnexplainedGrowthDetector {
  private static final double LEAST_GROWTH = 6 << 20;
  private static final long STEADY_MILLIS = 1_000;
  private static final long WINDOW_MILLIS = 3_000;
  private static final double LEAST_RATE = 1 << 20;

  private final double mostGrowth = (double) Runtime.getRuntime().maxMemory() / 8;
  private double lowest = Double.POSITIVE_INFINITY;
  private long aboveSince = -1;
  private double patience = 1;
  private boolean searched;
  private double margin = Math.min(mostGrowth, LEAST_GROWTH);

  private long windowStart = -1;
  private long lastTick;
  private long usedAtStart;
  private double sampledInWindow;
  private double highestRate = -1;

  /**
   * Whether unexplained occupancy is high, given the figures after a collection. Half of it must
   * have lasted, so a peak does not count, and a leak goes unsampled no longer than it has to.
   */
  boolean afterCollection(long now, long heapAfter, double sampled, double samplingError) {
    windowStart = -1;
    double unexplained = (double) heapAfter - sampled;
    lowest = now < WINDOW_MILLIS ? unexplained : Math.min(lowest, unexplained);
    margin =
        Math.min(
            mostGrowth,
            patience * Math.max(LEAST_GROWTH, (double) heapAfter / 50) + 3 * samplingError);
    if (unexplained - lowest < margin / 2) {
      aboveSince = -1;
      return false;
    }
    aboveSince = aboveSince < 0 ? now : aboveSince;
    return unexplained - lowest >= margin && now - aboveSince >= STEADY_MILLIS;
  }

  /**
   * Whether unsampled allocation has jumped. A point whose objects were all scalar-replaced causes
   * no collection for a long time after it starts to leak.
   */
  boolean betweenCollections(long now, long heapUsed, double sampledPerSecond) {
    sampledInWindow += sampledPerSecond * (double) (now - lastTick) / 1000;
    lastTick = now;
    boolean jumped = false;
    if (windowStart >= 0) {
      if (now - windowStart < WINDOW_MILLIS) {
        return false;
      }
      double rate =
          Math.max(0, (double) (heapUsed - usedAtStart) - 1.5 * sampledInWindow)
              * 1000
              / (double) (now - windowStart);
      jumped = highestRate >= 0 && rate > 2 * highestRate + LEAST_RATE;
      highestRate = Math.max(highestRate, rate);
    }
    windowStart = now;
    usedAtStart = heapUsed;
    sampledInWindow = 0;
    return jumped;
  }

  /**
   * Starts afresh after a window of dense sampling. One that found nothing makes the next harder to
   * set off.
   */
  void reset(boolean foundSomething) {
    patience = foundSomething ? 1 : Math.min(16, patience * 2);
    lowest = Double.POSITIVE_INFINITY;
    aboveSince = -1;
  }

  /** The first search takes memory that Linger keeps and no sample explains. That is no growth. */
  void afterSearch() {
    if (!searched) {
      searched = true;
      lowest = Double.POSITIVE_INFINITY;
    }
  }

  /** Points have just gone quiet, so what they allocate is unsampled from now on. */
  void expectMoreUnsampled() {
    windowStart = -1;
    highestRate = -1;
  }

  /** How much can grow unnoticed behind quiet points. */
  double margin() {
    return margin;
  }
}
