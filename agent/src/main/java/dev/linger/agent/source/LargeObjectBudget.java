package dev.linger.agent.source;

/**
 * Limits the bytes of large objects that are sampled. A weak reference keeps such an object from
 * being freed by a young collection on G1, so a program that makes many would fill its old
 * generation with garbage.
 */
public final class LargeObjectBudget {
  public static final long LARGE = 256 << 10;

  /** The share of the heap that a burst may take, and the time in which that is earned again. */
  private static final double BURST = 0.25;

  private static final double REFILL_SECONDS = 16;
  private static final double SMOOTHING_SECONDS = 2;
  private static final long RAREST = 1 << 20;

  private final double most;
  private double credit;
  private double bytesPerSecond;
  private long oneIn = 1;
  private long updatedAt;

  public LargeObjectBudget(long maxHeap) {
    most = BURST * (double) maxHeap;
    credit = most;
  }

  /**
   * Takes the bytes of the large objects that were up for sampling since the last call.
   *
   * @return how many such objects share one sample from now on
   */
  public long update(long now, long bytes) {
    double seconds = (double) (now - updatedAt) / 1000;
    updatedAt = now;
    double refill = most / REFILL_SECONDS;
    credit =
        Math.max(0, Math.min(most, credit + refill * seconds) - (double) bytes / (double) oneIn);
    bytesPerSecond =
        bytesPerSecond * Math.exp(-seconds / SMOOTHING_SECONDS)
            + (double) bytes / SMOOTHING_SECONDS;
    double allowed = refill + credit / SMOOTHING_SECONDS;
    oneIn = Math.max(1, Math.min(RAREST, Math.round(bytesPerSecond / allowed)));
    return oneIn;
  }
}
