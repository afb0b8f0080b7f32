package dev.linger.events.verdict.measure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongToDoubleFunction;

/**
 * A level over time, as one or more points that are joined by straight lines.
 *
 * <p>What is <i>kept</i> at a moment is the lowest level from then until the end, so a peak that
 * was released counts for nothing.
 */
public final class Curve {
  private final long[] times;
  private final double[] levels;
  private final double[] kept;

  /** Reads a level at each of some times, which are in order. */
  Curve(long[] times, IntToDoubleFunction levelOfPoint) {
    this.times = times;
    levels = new double[times.length];
    kept = new double[times.length];
    for (int i = times.length - 1; i >= 0; i--) {
      levels[i] = levelOfPoint.applyAsDouble(i);
      kept[i] = i + 1 < times.length ? Math.min(levels[i], kept[i + 1]) : levels[i];
    }
  }

  public static Curve of(NavigableMap<Long, ? extends Number> readings) {
    List<Number> levels = new ArrayList<>(readings.values());
    return new Curve(toArray(readings.keySet()), i -> levels.get(i).doubleValue());
  }

  static long[] toArray(Collection<Long> values) {
    long[] array = new long[values.size()];
    int next = 0;
    for (long value : values) {
      array[next++] = value;
    }
    return array;
  }

  public long start() {
    return times[0];
  }

  public long end() {
    return times[times.length - 1];
  }

  public double level(long time) {
    return between(levels, time);
  }

  double kept(long time) {
    return between(kept, time);
  }

  /** What is known to be kept by a time: what its last point had, with no line to the next. */
  double seen(long time) {
    return kept[indexAt(time)];
  }

  /** The time of the last point that is not after a time, or of the first. */
  long before(long time) {
    return times[indexAt(time)];
  }

  /** The time of the first point after a time, or of the last. */
  long after(long time) {
    return times[time < times[0] ? 0 : Math.min(times.length - 1, indexAt(time) + 1)];
  }

  /** The largest fall from any moment since a time, less what an error at its top accounts for. */
  double releasedSince(long time, LongToDoubleFunction error) {
    double most = 0;
    for (int i = times.length - 1; i >= 0 && times[i] >= time; i--) {
      if (levels[i] - kept[i] > most) {
        most = Math.max(most, levels[i] - kept[i] - error.applyAsDouble(times[i]));
      }
    }
    return most;
  }

  private int indexAt(long time) {
    int index = Arrays.binarySearch(times, time);
    return Math.max(0, index >= 0 ? index : -index - 2);
  }

  private double between(double[] values, long time) {
    int i = indexAt(time);
    if (time <= times[i] || i == times.length - 1) {
      return values[i];
    }
    return values[i]
        + (values[i + 1] - values[i])
            * (double) (time - times[i])
            / (double) (times[i + 1] - times[i]);
  }
}
