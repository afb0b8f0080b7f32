package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Pool;
import java.util.ArrayList;
import java.util.List;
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

  /** Says what grows outside the heap that no site accounts for, and whether it is in use. */
  static Optional<String> offHeap(Emission emission, double floor) {
    List<String> sentences = new ArrayList<>();
    double least = Math.max(floor, FLOOR / 2);
    // The resident figure rests on an estimate of the heap's part. The allocator's own does not.
    growth(emission, Generation::unexplained, least)
        .map(growth -> resident(emission, growth))
        .or(
            () ->
                growth(emission, Pool.Kind.MALLOC_FREE, Math.max(FLOOR, 4 * floor))
                    .map(free -> fragmentation(free.bytes())))
        .ifPresent(sentences::add);
    growth(emission, Pool.Kind.METASPACE, Math.max(FLOOR, 4 * floor))
        .ifPresent(
            growth ->
                sentences.add(
                    "Metaspace grew by "
                        + Units.bytes(growth.bytes())
                        + " more than the classes that Java code defined explain. Native code may"
                        + " define classes, or an agent may redefine them."));
    growth(emission, Pool.Kind.DESCRIPTORS, NativeParts.FEWEST_DESCRIPTORS)
        .filter(growth -> growth.bytes() > rise(emission, Pool.Kind.DESCRIPTORS, growth, true))
        .ifPresent(
            growth ->
                sentences.add(
                    "The open descriptors grew by "
                        + Math.round(growth.bytes())
                        + " that no site explains."));
    return sentences.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", sentences));
  }

  /** The allocator's own figures tell memory that is in use from memory that it keeps free. */
  private static String resident(Emission emission, Growth growth) {
    String grew =
        "Resident memory grew by "
            + Units.bytes(growth.bytes())
            + " that neither the JVM nor tracked native memory explains.";
    if (pool(emission, Pool.Kind.MALLOC).isEmpty()) {
      return grew
          + " Try -XX:NativeMemoryTracking=summary for the JVM's own, and MALLOC_ARENA_MAX=2 for"
          + " fragmentation.";
    }
    double free = rise(emission, Pool.Kind.MALLOC_FREE, growth, false);
    double used =
        rise(emission, Pool.Kind.MALLOC, growth, false)
            - rise(emission, Pool.Kind.MALLOC, growth, true);
    if (2 * Math.max(free, used) < growth.bytes()) {
      return grew
          + " Most of it is not from malloc. Try -XX:NativeMemoryTracking=summary for the JVM's own.";
    }
    return free > used
        ? grew + " " + fragmentation(free)
        : grew
            + " This is not fragmentation: what is in use from malloc grew by "
            + Units.bytes(used)
            + " more than the sites explain. Try -XX:NativeMemoryTracking=summary for the JVM's own.";
  }

  private static String fragmentation(double free) {
    return "What malloc keeps free grew by "
        + Units.bytes(free)
        + ". This is fragmentation and not a leak. Try MALLOC_ARENA_MAX=2, -XX:TrimNativeHeapInterval or another allocator.";
  }

  private static Optional<Pool> pool(Emission emission, Pool.Kind kind) {
    return Lists.first(emission.pools(), pool -> pool.kind() == kind);
  }

  /** How much a pool's level, or its explained part, rose over a span. */
  private static double rise(Emission emission, Pool.Kind kind, Growth span, boolean explained) {
    NavigableMap<Long, Long> series = new TreeMap<>();
    pool(emission, kind)
        .ifPresent(
            pool -> {
              List<Long> values = explained ? pool.explained() : pool.levels();
              for (int i = 0; i < Account.points(pool); i++) {
                series.put(pool.times().get(i), values.get(i));
              }
            });
    return series.isEmpty() ? 0 : at(series, span.until()) - at(series, span.since());
  }

  private static Optional<Growth> growth(Emission emission, Pool.Kind kind, double floor) {
    NavigableMap<Long, Long> series = new TreeMap<>();
    pool(emission, kind)
        .ifPresent(
            pool -> {
              for (int i = 0; i < Account.points(pool); i++) {
                series.put(pool.times().get(i), pool.levels().get(i) - pool.explained().get(i));
              }
            });
    return growth(emission, series, floor);
  }

  private static Optional<Growth> growth(
      Emission emission, ToLongFunction<Generation> figure, double floor) {
    NavigableMap<Long, Long> series = new TreeMap<>();
    emission.generations().forEach(g -> series.put(g.time(), figure.applyAsLong(g)));
    return growth(emission, series, Math.max(FLOOR, 4 * floor));
  }

  private static Optional<Growth> growth(
      Emission emission, NavigableMap<Long, Long> series, double floor) {
    if (series.isEmpty()) {
      return Optional.empty();
    }
    return Lists.first(
        Growth.find(
            time -> new History.Level(at(series, time), 0, 0), emission.run().elapsed(), floor));
  }

  private static double at(NavigableMap<Long, Long> series, long time) {
    return (double)
        Objects.requireNonNullElse(series.floorEntry(time), series.firstEntry()).getValue();
  }
}
