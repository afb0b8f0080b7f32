package dev.linger.events.verdict.measure;

import dev.linger.events.Sample;
import dev.linger.events.verdict.group.History;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Growth inside one array, such as the one behind a {@code StringBuilder}. It shows only as ever
 * larger copies at ever longer gaps, so the levels between the copies are filled in.
 */
final class OutgrownArray {
  private static final int FEWEST_COPIES = 4;
  private static final double SMALLEST_STEP = 1.2;

  private static final int POINTS = 32;

  private OutgrownArray() {}

  /**
   * The bytes in use since its first copy, by time. Empty unless one array is most of the holder,
   * has kept growing, and is not overdue to grow.
   */
  static NavigableMap<Long, Double> in(History history, long now) {
    NavigableMap<Long, Double> used = new TreeMap<>();
    if (history.live().isEmpty()) {
      return used;
    }
    Sample array = Collections.max(history.live(), Comparator.comparingLong(Sample::size));
    if (array.length() < 0 || 2.0 * (double) array.size() < history.at(now).bytes()) {
      return used;
    }
    NavigableMap<Long, Double> sizes = new TreeMap<>(Map.of(array.bornAt(), (double) array.size()));
    for (Map.Entry<Long, Double> copy :
        history.deadBirths(array.site()).descendingMap().entrySet()) {
      if (copy.getKey() >= sizes.firstKey()
          || copy.getValue() * SMALLEST_STEP > sizes.firstEntry().getValue()) {
        break;
      }
      sizes.put(copy.getKey(), copy.getValue());
    }
    if (sizes.size() < FEWEST_COPIES) {
      return used;
    }
    // Half of the slack is the step itself; the rest allows for a leak that has slowed a little.
    Map.Entry<Long, Double> previous = sizes.lowerEntry(array.bornAt());
    double step = (double) array.size() / previous.getValue();
    double due = (double) (array.bornAt() - previous.getKey()) * step * 1.25;
    if ((double) (now - array.bornAt()) <= due) {
      // An array is full when it is copied, so each copy gives one exact point.
      sizes.forEach(
          (time, size) ->
              used.put(
                  time, sizes.firstKey().equals(time) ? 0 : sizes.lowerEntry(time).getValue()));
      long gap = array.bornAt() - previous.getKey();
      double pace =
          (previous.getValue() - used.getOrDefault(previous.getKey(), 0.0)) / (double) gap;
      used.put(
          now,
          Math.min(
              (double) array.size(), previous.getValue() + pace * (double) (now - array.bornAt())));
      Curve line = Curve.of(used);
      for (int i = 1; i < POINTS; i++) {
        long time = now - (now - line.start()) * i / POINTS;
        used.put(time, line.level(time));
      }
    }
    return used;
  }
}
