package dev.linger.analyzer.jdk;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Bytes in use after each collection, thinned so that any length of run fits. */
final class Levels {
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
}
