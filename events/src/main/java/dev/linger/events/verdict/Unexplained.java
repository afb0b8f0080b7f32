package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.Generation;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Growth in the JVM's own figures that neither samples nor tracked native memory account for. */
final class Unexplained {
  /** These figures include the JIT's, the collector's and the profiler's own warm-up. */
  private static final double FLOOR = 24 << 20;

  private Unexplained() {}

  static Optional<String> onHeap(Emission emission, double floor) {
    return growth(emission, g -> g.heapAfterCollection() - g.sampledHeap(), floor)
        .map(
            growth ->
                "The heap after collection grew by "
                    + Units.bytes(growth.bytes())
                    + " more than the samples explain. It may come from excluded classes, from native code,"
                    + " or from a method that was already running when Linger started.");
  }

  static Optional<String> offHeap(Emission emission, double floor) {
    return growth(emission, Generation::unexplained, Math.max(floor, FLOOR / 2))
        .map(
            growth ->
                "Resident memory grew by "
                    + Units.bytes(growth.bytes())
                    + " that neither the JVM nor tracked native memory explains. Try"
                    + " -XX:NativeMemoryTracking=summary for the JVM's own, MALLOC_ARENA_MAX=2 for"
                    + " fragmentation, and a malloc profiler for native libraries.");
  }

  private static Optional<Growth> growth(
      Emission emission, ToLongFunction<Generation> figure, double floor) {
    NavigableMap<Long, Long> series = new TreeMap<>();
    emission.generations().forEach(g -> series.put(g.time(), figure.applyAsLong(g)));
    if (series.isEmpty()) {
      return Optional.empty();
    }
    return Growth.find(
            time -> {
              Map.Entry<Long, Long> point =
                  Objects.requireNonNullElse(series.floorEntry(time), series.firstEntry());
              return new History.Level((double) point.getValue(), 0, 0);
            },
            emission.run().elapsed(),
            Math.max(FLOOR, 4 * floor))
        .stream()
        .findFirst();
  }
}
