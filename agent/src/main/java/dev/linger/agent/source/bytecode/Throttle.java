package dev.linger.agent.source.bytecode;

import dev.linger.agent.source.LargeObjectBudget;
import dev.linger.hook.HookAllocation;
import java.util.OptionalLong;

/**
 * Decides how densely each hook point is sampled.
 *
 * <p>All points share the countdown's interval. With {@code interval=auto}, busy points are thinned
 * further before a stack is taken, so a small leak beside much garbage still gets its samples. The
 * counters are updated without synchronisation: they steer, and no weight depends on them.
 */
final class Throttle {
  private static final double FINEST = 16 << 10;
  private static final double EXPIRIES_PER_SECOND = 8_000;
  private static final double SAMPLES_PER_SECOND = 250;
  private static final double DENSE_INTERVAL = 48 << 10;
  private static final double MOST_WHILE_DENSE = 16_000;

  /** Extra samples at first, so that a short run has enough. They fade over some seconds. */
  private static final double HEAD_START = 3_000;

  private static final double HEAD_START_MILLIS = 6_000;
  private static final double SURVIVOR_PREFERENCE = 6;
  private static final long SURVIVOR_MEMORY = 10_000;
  private static final double SMOOTHING_MILLIS = 400;

  /** A point that takes this many samples between two updates is slowed at once. */
  private static final int BURST = 4_000;

  private final boolean automatic;
  private final LargeObjectBudget large;
  private final float[] intervals = new float[HookAllocation.POINTS];
  private final float[] bytes = new float[HookAllocation.POINTS];
  private final float[] objects = new float[HookAllocation.POINTS];
  private final short[] taken = new short[HookAllocation.POINTS];
  private final float[] byteRates = new float[HookAllocation.POINTS];
  private final float[] objectRates = new float[HookAllocation.POINTS];
  private final long[] preferredUntil = new long[HookAllocation.POINTS];
  private volatile double interval;
  private long largeBytes;
  private long largeOneIn = 1;
  private double byteRate;
  private long updatedAt;

  Throttle(OptionalLong fixed, long maxHeap) {
    automatic = fixed.isEmpty();
    interval = automatic ? FINEST : (double) fixed.getAsLong();
    large = new LargeObjectBudget(maxHeap);
  }

  /** The countdown's mean. */
  double interval() {
    return interval;
  }

  /** The chance that an object is sampled, given a mean interval. */
  static double chance(long nominal, double interval) {
    return -Math.expm1((double) -nominal / interval);
  }

  /** Counts an expiry, and gives the overall chance with which to sample this object. */
  double expired(int point, long nominal, double expiryChance) {
    bytes[point] += (float) ((double) nominal / expiryChance);
    objects[point] += (float) (1 / expiryChance);
    if (!automatic) {
      return expiryChance;
    }
    double chance =
        intervals[point] == 0
            ? expiryChance
            : Math.min(expiryChance, chance(nominal, intervals[point]));
    if (nominal < LargeObjectBudget.LARGE) {
      return chance;
    }
    largeBytes += Math.round((double) nominal * chance / expiryChance);
    return chance / (double) largeOneIn;
  }

  void sampled(int point) {
    if (++taken[point] >= BURST) {
      taken[point] = 0;
      intervals[point] = 2 * Math.max(intervals[point], (float) interval);
    }
  }

  void survived(int point, long now) {
    preferredUntil[point] = now + SURVIVOR_MEMORY;
  }

  double objectsPerSecond(int point) {
    return objectRates[point];
  }

  /** What the points that are on allocate. */
  double bytesPerSecond() {
    return byteRate;
  }

  /** Shares out the samples by the square root of each point's bytes, favouring survivors. */
  void update(long now, boolean dense) {
    double millis = (double) (now - updatedAt);
    if (millis <= 0) {
      return;
    }
    updatedAt = now;
    double smoothing = -Math.expm1(-millis / SMOOTHING_MILLIS);
    double shares = 0;
    byteRate = 0;
    for (int point = 0; point < HookAllocation.POINTS; point++) {
      if (bytes[point] != 0 || byteRates[point] != 0) {
        byteRates[point] = smooth(byteRates[point], bytes[point] * 1000 / millis, smoothing);
        objectRates[point] = smooth(objectRates[point], objects[point] * 1000 / millis, smoothing);
        bytes[point] = 0;
        objects[point] = 0;
        taken[point] = 0;
        intervals[point] = byteRates[point] == 0 ? 0 : intervals[point];
        byteRate += byteRates[point];
        shares += share(point, now);
      }
    }
    if (automatic) {
      double budget = SAMPLES_PER_SECOND + HEAD_START * Math.exp((double) -now / HEAD_START_MILLIS);
      if (dense) {
        budget = Math.max(budget, Math.min(MOST_WHILE_DENSE, byteRate / DENSE_INTERVAL));
      }
      interval = Math.max(FINEST, byteRate / Math.max(EXPIRIES_PER_SECOND, budget * 1.5));
      largeOneIn = large.update(now, largeBytes);
      largeBytes = 0;
      for (int point = 0; point < HookAllocation.POINTS; point++) {
        if (byteRates[point] != 0) {
          intervals[point] = (float) (byteRates[point] / (budget * share(point, now) / shares));
        }
      }
    }
  }

  private double share(int point, long now) {
    return Math.sqrt(byteRates[point]) * (now < preferredUntil[point] ? SURVIVOR_PREFERENCE : 1);
  }

  private static float smooth(float old, double latest, double smoothing) {
    double value = old + (latest - old) * smoothing;
    return value < 1 ? 0 : (float) value;
  }
}
