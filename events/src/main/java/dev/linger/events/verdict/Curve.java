package dev.linger.events.verdict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.LongFunction;
import java.util.function.LongToDoubleFunction;

/**
 * A level over time, from samples, searches or a gauge. It is the one input of the test for growth.
 *
 * <p>What is <i>kept</i> at a moment is the lowest level from then until the end, so a peak that
 * was released counts for nothing. How far the level stood above that is what has been
 * <i>released</i> since.
 */
public final class Curve {
  /** A history is read at gaps of this share of their age, so its latest part stays sharp. */
  private static final double GAP = 1.0 / 48;

  private static final long SMALLEST_GAP = 25;

  private final long[] times;
  private final Level[] levels;
  private final Level[] kept;
  private final LongToDoubleFunction observations;

  /**
   * A level and its uncertainty.
   *
   * @param survivors the part that is known to be still alive at the end
   * @param lasting the sampling variance of that part, which later levels share
   * @param passing the variance of the rest
   */
  public record Level(double bytes, double survivors, double lasting, double passing) {
    /** A figure whose error has nothing in common with that of any other. */
    public static Level reading(double bytes, double variance) {
      return new Level(bytes, 0, 0, variance);
    }

    /** The standard error of the rise from an earlier level to this one. */
    double errorSince(Level earlier) {
      return Math.sqrt(Math.abs(lasting - earlier.lasting) + passing + earlier.passing);
    }

    private Level towards(Level next, double share) {
      return new Level(
          bytes + (next.bytes - bytes) * share,
          survivors + (next.survivors - survivors) * share,
          lasting + (next.lasting - lasting) * share,
          passing + (next.passing - passing) * share);
    }
  }

  private Curve(long[] times, Level[] levels, LongToDoubleFunction observations) {
    this.times = times;
    this.levels = levels;
    this.observations = observations;
    this.kept = levels.clone();
    for (int i = levels.length - 2; i >= 0; i--) {
      kept[i] = kept[i + 1].bytes < levels[i].bytes ? kept[i + 1] : levels[i];
    }
  }

  /** Joins one or more readings with straight lines. */
  public static Curve ofReadings(NavigableMap<Long, Level> readings) {
    long[] times = toArray(new ArrayList<>(readings.keySet()));
    return new Curve(
        times, readings.values().toArray(new Level[0]), time -> indexAt(times, time) + 1);
  }

  /**
   * Reads a history that is known at every moment from zero to its end.
   *
   * @param observations how often the level had been looked at by a time. What came and went
   *     between two such moments is missing from the history.
   */
  public static Curve ofHistory(
      LongFunction<Level> history, long end, LongToDoubleFunction observations) {
    List<Long> moments = new ArrayList<>();
    for (long age = 0; age < end; age += Math.max(SMALLEST_GAP, (long) ((double) age * GAP))) {
      moments.add(end - age);
    }
    moments.add(0L);
    long[] times = toArray(moments);
    Arrays.sort(times);
    Level[] levels = new Level[times.length];
    for (int i = 0; i < times.length; i++) {
      levels[i] = history.apply(times[i]);
    }
    return new Curve(times, levels, observations);
  }

  private static long[] toArray(List<Long> values) {
    long[] array = new long[values.size()];
    for (int i = 0; i < array.length; i++) {
      array[i] = values.get(i);
    }
    return array;
  }

  /** The index of the last time that is not after the given one, or -1. */
  private static int indexAt(long[] times, long time) {
    int index = Arrays.binarySearch(times, time);
    return index >= 0 ? index : -index - 2;
  }

  long start() {
    return times[0];
  }

  long end() {
    return times[times.length - 1];
  }

  Level level(long time) {
    return between(levels, time);
  }

  Level kept(long time) {
    return between(kept, time);
  }

  private Level between(Level[] values, long time) {
    int index = indexAt(times, time);
    if (index < 0 || index == times.length - 1) {
      return values[Math.max(0, index)];
    }
    return values[index].towards(
        values[index + 1],
        (double) (time - times[index]) / (double) (times[index + 1] - times[index]));
  }

  /** The most that what is kept rose by in one moment between two times: an eighth, or one gap. */
  double largestStep(long from, long to) {
    double most = 0;
    for (int i = Math.max(0, indexAt(times, from)); i < times.length - 1 && times[i] < to; i++) {
      long start = Math.max(from, times[i]);
      long end = Math.min(to, Math.max(times[i + 1], start + (to - from) / 8));
      most = Math.max(most, kept(end).bytes - kept(start).bytes);
    }
    return most;
  }

  /** The largest fall from any moment since the given one. */
  double releasedSince(long time) {
    double most = 0;
    for (int i = times.length - 1; i >= 0 && times[i] >= time; i--) {
      most = Math.max(most, levels[i].bytes - kept[i].bytes);
    }
    return most;
  }

  /** What is known to be kept by a time: what its last point had, with no line to the next. */
  double seen(long time) {
    return kept[Math.max(0, indexAt(times, time))].bytes;
  }

  /** The time of its first point after the given one, or of its last. */
  long nextPoint(long time) {
    return times[Math.min(times.length - 1, indexAt(times, time) + 1)];
  }

  /** Whether it has a point after the first time, and not after the second. */
  boolean hasPointIn(long from, long to) {
    return indexAt(times, to) > indexAt(times, from);
  }

  double observations(long from, long to) {
    return observations.applyAsDouble(to) - observations.applyAsDouble(from);
  }
}
