package dev.linger.agent.sampling;

import dev.linger.events.verdict.common.Median;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Estimates a class's metaspace, for which the JVM gives no figure. A class has a nominal size from
 * its class file, and the scale is how much metaspace grew for each nominal byte. It is the median
 * over recent stretches, as some of them also load classes of the JDK, or unload others.
 */
final class MetaspaceModel {
  /** The JVM's record of a class that declares nothing. */
  private static final int PER_CLASS = 512;

  private static final long STRETCH_BYTES = 256 << 10;

  /**
   * Many, because the JIT's profiles also take metaspace, and outweigh a slow trickle of classes.
   */
  private static final int STRETCHES = 15;

  private static final double LEAST_SCALE = 0.5;
  private static final double MOST_SCALE = 6;

  private final AtomicLong defined = new AtomicLong();
  private final double[] scales = new double[STRETCHES];
  private long stretches;
  private long definedBefore;
  private long metaspaceBefore = -1;
  private double scale = 1;

  /** Counts a class, and gives its nominal size. Any thread may call this. */
  long defined(int fileSize) {
    defined.addAndGet(PER_CLASS + (long) fileSize);
    return PER_CLASS + (long) fileSize;
  }

  /** The metaspace for each nominal byte, given how much is in use now. */
  double update(long metaspace) {
    long total = defined.get();
    boolean measurable = metaspaceBefore >= 0 && metaspace >= metaspaceBefore;
    if (measurable && total - definedBefore < STRETCH_BYTES) {
      return scale;
    }
    if (measurable) {
      scales[(int) (stretches++ % STRETCHES)] =
          (double) (metaspace - metaspaceBefore) / (double) (total - definedBefore);
      double median = Median.of(Arrays.copyOf(scales, (int) Math.min(STRETCHES, stretches)));
      scale = Math.max(LEAST_SCALE, Math.min(MOST_SCALE, median));
    }
    definedBefore = total;
    metaspaceBefore = metaspace;
    return scale;
  }
}
