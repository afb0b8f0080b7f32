package dev.linger.events.verdict.measure;

import dev.linger.events.Generation;
import dev.linger.events.Sample;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Dates what a holder gained while its hook points were off. Searches say how much that was. If the
 * whole heap gained about as much, the collections between those searches say when.
 */
final class MissedGrowth {
  private MissedGrowth() {}

  /** The sizes that searches found, with one more for each such collection. */
  static NavigableMap<Long, Double> dated(
      NavigableMap<Long, Double> sizes, List<Sample> live, List<Generation> generations) {
    List<Sample> partial = Lists.filter(live, Sample::partial);
    NavigableMap<Long, Long> readings = afterCollections(generations);
    if (partial.isEmpty() || sizes.isEmpty() || readings.isEmpty()) {
      return sizes;
    }
    Curve heap = Curve.of(readings);
    Curve counted = Curve.of(sizes);
    NavigableMap<Long, Double> all = new TreeMap<>(sizes);
    long woken = Samples.births(partial).getMin();
    for (long time : readings.headMap(counted.after(woken)).keySet()) {
      long from = counted.before(time);
      long to = counted.after(time);
      double gained = counted.level(to) - counted.level(from);
      double whole = heap.kept(to) - heap.kept(from);
      if (whole * Limits.MARGIN > gained && gained * Limits.MARGIN > whole) {
        all.put(time, counted.level(from) + gained * (heap.kept(time) - heap.kept(from)) / whole);
      }
    }
    return all;
  }

  /** A generation without a new collection repeats an old reading. */
  private static NavigableMap<Long, Long> afterCollections(List<Generation> generations) {
    NavigableMap<Long, Long> readings = new TreeMap<>();
    long collections = 0;
    for (Generation point : generations) {
      if (point.collections() > collections && point.heapAfterCollection() >= 0) {
        readings.put(point.time(), point.heapAfterCollection());
      }
      collections = point.collections();
    }
    return readings;
  }
}
