package dev.linger.agent.source.jvm;

/**
 * Bounds the bias of the JVM's sampler before JDK 25 (JDK-8356372).
 *
 * <p>Those releases count arrays that are allocated outside a thread's buffer apart from the
 * objects inside it, and give some of the arrays' samples to small objects. With an interval of 512
 * KB and arrays of 256 KB that were a tenth, a half and nine tenths of all bytes, small objects
 * measured up to 1.07, 1.5 and 2.3 times their size, and the arrays down to 0.5, 0.7 and 0.9. With
 * no such arrays, or an interval of 16 KB, there was no bias.
 */
final class SamplerBias {
  private static final int FIRST_UNBIASED_JDK = 25;
  private static final long LARGE = 32 << 10;
  private static final double UNBIASED_INTERVAL = 32 << 10;
  private static final double FULLY_BIASED_INTERVAL = 512 << 10;

  /** Makes the stated interval cover the worst that was measured. */
  private static final double MARGIN = 1.5;

  /** The weight that earlier samples keep at each new one, so a few hundred are remembered. */
  private static final double MEMORY = 1 - 1.0 / 256;

  private final boolean biased;
  private double largeBytes;
  private double allBytes;

  SamplerBias(int jdk) {
    biased = jdk < FIRST_UNBIASED_JDK;
  }

  /** Takes note of a sample, and gives the largest bias of its weight, as a share of it. */
  double of(long size, double weight, long interval) {
    if (!biased) {
      return 0;
    }
    largeBytes = MEMORY * largeBytes + (size >= LARGE ? weight : 0);
    allBytes = MEMORY * allBytes + weight;
    double largeShare = largeBytes / allBytes;
    double strength =
        Math.log((double) interval / UNBIASED_INTERVAL)
            / Math.log(FULLY_BIASED_INTERVAL / UNBIASED_INTERVAL);
    // An array that is almost sure to be sampled has no samples to lose.
    double exposure =
        size < LARGE ? largeShare : (1 - largeShare) * Math.exp((double) -size / (double) interval);
    return MARGIN * Math.max(0, Math.min(1, strength)) * exposure;
  }
}
