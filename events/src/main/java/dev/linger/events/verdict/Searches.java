package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.HolderHistory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What the searches of the heap have counted. It has no sampling error, and few points. */
final class Searches {
  private final List<HeapTotal> complete;
  private final Map<String, HolderHistory> histories = new HashMap<>();

  Searches(Emission emission) {
    complete = Lists.filter(emission.heapTotals(), HeapTotal::complete);
    emission.holderHistories().forEach(history -> histories.put(history.holder(), history));
  }

  /**
   * The sizes of the holders of one name. Before a search first listed them, they had next to none.
   */
  Optional<Curve> of(String holder) {
    HolderHistory history = histories.get(holder);
    if (history == null || history.times().isEmpty()) {
      return Optional.empty();
    }
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    for (HeapTotal total : complete) {
      if (total.time() < history.times().get(0)) {
        readings.put(total.time(), Curve.Level.reading(0, 0));
      }
    }
    for (int i = 0; i < Math.min(history.times().size(), history.bytes().size()); i++) {
      readings.put(history.times().get(i), Curve.Level.reading((double) history.bytes().get(i), 0));
    }
    return readings.isEmpty() ? Optional.empty() : Optional.of(Curve.ofReadings(readings));
  }

  /**
   * Whether searches have watched a holder's collection through most of a window, and it gained no
   * entry.
   */
  boolean hasSameEntries(String holder, Growth growth) {
    HolderHistory history = histories.get(holder);
    long third = (growth.until() - growth.since()) / 3;
    return history != null
        && history.lastNewEntry() >= 0
        && history.lastNewEntry() <= growth.until() - third
        && Lists.any(
            history.times(),
            time -> time >= history.lastNewEntry() + third && time >= growth.until() - third);
  }

  /** The size of the whole live heap. */
  Optional<Curve> total() {
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    complete.forEach(
        total -> readings.put(total.time(), Curve.Level.reading((double) total.liveBytes(), 0)));
    return readings.isEmpty() ? Optional.empty() : Optional.of(Curve.ofReadings(readings));
  }

  /**
   * Whether the searches found no such growth as the samples show. Samples cannot see the death of
   * an object that is older than the sampling, so to them a full cache that turns over grows.
   */
  boolean refute(Growth growth, Optional<Curve> holder) {
    return total().filter(total -> misses(total, growth)).isPresent()
        && holder.map(curve -> misses(curve, growth)).orElse(true);
  }

  private static boolean misses(Curve counted, Growth growth) {
    long since = Math.max(growth.since(), counted.start());
    double share =
        (double) (counted.end() - since) / (double) Math.max(1, growth.until() - growth.since());
    double rise = counted.level(counted.end()).bytes() - counted.kept(since).bytes();
    return 3 * share >= 1
        && !growth.isMostlyIdle()
        && counted.hasPointIn(since - growth.millis(), since + growth.millis() / 3)
        && rise * Model.MARGIN < growth.bytes() * share;
  }

  /** Whether a holder's counted sizes span a mostly busy window, and lose their pace in it. */
  static boolean showSlowing(Curve counted, Growth growth) {
    long third = (growth.until() - growth.since()) / 3;
    if (counted.start() > growth.since() + third / 2
        || counted.end() < growth.until() - third / 2
        || growth.isMostlyIdle()) {
      return false;
    }
    return growth.asCountedIn(counted).hasSlowerLastThird();
  }

  /** Whether there were enough of them to test every holder over the whole run. */
  boolean cover(long from, long until) {
    return total()
        .filter(
            total -> {
              long third = (until - from) / 3;
              return total.start() <= from + third / 2
                  && total.hasPointIn(from + third, until - third)
                  && total.hasPointIn(until - third, until);
            })
        .isPresent();
  }
}
