package dev.linger.analyzer.jdk;

import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Bytes in use after each collection, thinned so that any length of run fits. */
final class Series {
  private static final int MOST_POINTS = 2048;

  private final NavigableMap<Long, Long> points = new TreeMap<>();
  private long spacing = 1;

  /** Keeps the lowest point of each period, since only what is never given back matters. */
  void add(long time, long bytes) {
    points.merge(time - time % spacing, bytes, Math::min);
    while (points.size() > MOST_POINTS) {
      spacing *= 2;
      Map<Long, Long> dense = new TreeMap<>(points);
      points.clear();
      dense.forEach((at, level) -> points.merge(at - at % spacing, level, Math::min));
    }
  }

  NavigableMap<Long, Long> points() {
    return points;
  }

  /** The lowest level from a time until the end. Zero if there are no points. */
  double keptAt(long time) {
    Map.Entry<Long, Long> before = points.floorEntry(time);
    Map.Entry<Long, Long> after = points.higherEntry(time);
    if (after == null) {
      return before == null ? 0 : (double) before.getValue();
    }
    double level = (double) after.getValue();
    if (before != null) {
      double share =
          (double) (time - before.getKey()) / (double) (after.getKey() - before.getKey());
      level = before.getValue() + share * (double) (after.getValue() - before.getValue());
    }
    return Math.min(level, (double) Collections.min(points.tailMap(time, false).values()));
  }
}
