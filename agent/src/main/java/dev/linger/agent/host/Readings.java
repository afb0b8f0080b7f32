package dev.linger.agent.host;

import dev.linger.events.Pool;
import java.util.ArrayList;
import java.util.List;

/**
 * Readings of one level in bounded space. When it is full, it joins the two neighbours that span
 * the least time for their age, and keeps the lower. So the width of a point grows with its age,
 * and the last minutes of a month are as sharp as those of an hour.
 */
public final class Readings {
  private final long[] times;
  private final long[] levels;
  private final long[] explained;
  private int size;

  public Readings(int points) {
    times = new long[points];
    levels = new long[points];
    explained = new long[points];
  }

  /** Adds a reading, unless its level is not known. */
  public void add(long time, long level, long explainedPart) {
    if (level < 0) {
      return;
    }
    if (size > 0 && time <= times[size - 1]) {
      time = times[--size];
    } else if (size == times.length) {
      join(narrowest(time));
    }
    times[size] = time;
    levels[size] = level;
    explained[size++] = explainedPart;
  }

  private int narrowest(long now) {
    int best = 0;
    double least = Double.MAX_VALUE;
    for (int i = 0; i + 2 < size; i++) {
      double width = (double) (times[i + 2] - times[i]) / (double) (now - times[i + 2]);
      if (width < least) {
        least = width;
        best = i;
      }
    }
    return best;
  }

  private void join(int first) {
    if (levels[first + 1] < levels[first]) {
      levels[first] = levels[first + 1];
      explained[first] = explained[first + 1];
    }
    int rest = --size - first - 1;
    System.arraycopy(times, first + 2, times, first + 1, rest);
    System.arraycopy(levels, first + 2, levels, first + 1, rest);
    System.arraycopy(explained, first + 2, explained, first + 1, rest);
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Adds a count. Of a stretch without change, it keeps only the ends. */
  public void addCount(long time, long count) {
    if (size >= 2 && levels[size - 1] == count && levels[size - 2] == count) {
      size--;
    }
    add(time, count, 0);
  }

  public List<Long> times() {
    return list(times);
  }

  public List<Long> levels() {
    return list(levels);
  }

  public Pool toPool(Pool.Kind kind, long limit) {
    return new Pool(kind, limit, list(times), list(levels), list(explained));
  }

  private List<Long> list(long[] values) {
    List<Long> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      list.add(values[i]);
    }
    return list;
  }
}
