package dev.linger.events.verdict;

import dev.linger.events.Sample;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Growth inside one array, such as the one behind a {@code StringBuilder}. It shows only as ever
 * larger copies at ever longer gaps, so the levels between the copies are filled in.
 */
final class OutgrownArray {
  private static final int FEWEST_COPIES = 4;
  private static final double SMALLEST_STEP = 1.2;

  private final NavigableMap<Long, Double> sizes;

  private OutgrownArray(NavigableMap<Long, Double> sizes) {
    this.sizes = sizes;
  }

  /** Present if one array is most of the holder, has kept growing, and is not overdue to grow. */
  static Optional<OutgrownArray> in(History history, long now) {
    if (history.live().isEmpty()) {
      return Optional.empty();
    }
    Sample array = Collections.max(history.live(), Comparator.comparingLong(Sample::size));
    if (array.length() < 0 || 2.0 * (double) array.size() < history.at(now).bytes()) {
      return Optional.empty();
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
      return Optional.empty();
    }
    // Half of the slack is the step itself; the rest allows for a leak that has slowed a little.
    Map.Entry<Long, Double> previous = sizes.lowerEntry(array.bornAt());
    double step = (double) array.size() / previous.getValue();
    double due = (double) (array.bornAt() - previous.getKey()) * step * 1.25;
    return (double) (now - array.bornAt()) <= due
        ? Optional.of(new OutgrownArray(sizes))
        : Optional.empty();
  }

  /** The bytes in use: an array is full when it is copied, so each copy gives one exact point. */
  Curve.Level at(long time) {
    Long after = sizes.higherKey(time);
    long to = after == null ? sizes.lastKey() : after;
    Long from = sizes.lowerKey(to);
    if (from == null) {
      return Curve.Level.reading(0, 0);
    }
    double start = usedAt(from);
    double bytes = start + (usedAt(to) - start) * (double) (time - from) / (double) (to - from);
    return Curve.Level.reading(Math.min(bytes, sizes.lastEntry().getValue()), 0);
  }

  private double usedAt(long copy) {
    Map.Entry<Long, Double> outgrown = sizes.lowerEntry(copy);
    return outgrown == null ? 0 : outgrown.getValue();
  }
}
