package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Pool;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment.Growing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;

/** Checks the accounts: no pool may grow by more than its holders explain. */
final class Balance {
  private static final String TRACK = " Try -XX:NativeMemoryTracking=summary for the JVM's own.";

  /** The growth that keeps the accounts from balancing. */
  final List<Growing> unexplained = new ArrayList<>();

  final List<String> notes = new ArrayList<>();

  private final Evidence evidence;
  private final List<Pool> pools;
  private final double floor;

  /** Takes the holders in which no growth goes on. */
  Balance(Evidence evidence, List<Candidate> settled) {
    this.evidence = evidence;
    this.pools = Lists.filter(Account.pools(evidence.emission), pool -> Account.points(pool) > 0);
    this.floor = Trend.gaugeFloor(evidence.liveHeap);
    pools.forEach(this::check);
    checkTogether(Pool.Kind.HEAP, settled, false);
    checkTogether(Pool.Kind.PROCESS, settled, true);
  }

  /** The least growth of a pool that is noticed. */
  double floor() {
    return floor;
  }

  private void check(Pool pool) {
    String advice =
        switch (pool.kind()) {
          case HEAP ->
              "No sample explains it. It may come from excluded classes, from native code, or from a"
                  + " method that was already running when Linger started.";
          case METASPACE ->
              "The classes that Java code defined do not explain it. Native code may define classes,"
                  + " or an agent may redefine them.";
          case MALLOC ->
              "No site explains it, and it is in use, so it is not fragmentation." + TRACK;
          case PROCESS -> "Neither the JVM's pools nor tracked native memory explain it." + TRACK;
          case DIRECT, THREADS, DESCRIPTORS -> "No site explains it.";
          // The JVM empties its code cache by itself, and the allocator uses its free memory again.
          case CODE_CACHE, MALLOC_FREE, UNKNOWN -> "";
        };
    if (pool.kind() == Pool.Kind.MALLOC_FREE) {
      rising(curve(pool, pool.levels()::get), floor)
          .ifPresent(free -> notes.add(fragmentation(free)));
    }
    if (advice.isEmpty()) {
      return;
    }
    Curve explained = curve(pool, pool.explained()::get);
    Curve rest =
        curve(pool, i -> pool.levels().get(i) - pool.explained().get(i) - insideMalloc(pool, i));
    // The explained part is sampled or modelled, so a remainder that is small beside it is its
    // error.
    rising(rest, pool.kind().isCount() ? Model.FEWEST_ITEMS : floor)
        .filter(
            growth ->
                pool.kind() == Pool.Kind.PROCESS
                    ? growth.bytes() > heapRise(growth)
                    : growth.bytes() * Model.MARGIN > rise(explained, growth))
        .ifPresent(
            growth -> unexplained.add(new Growing(describe(pool.kind(), rest, growth), advice)));
  }

  /**
   * The heap's resident size is taken to be its peak use. Collectors also touch the pages that they
   * copy survivors into, so while the heap grows the estimate can fall behind by as much.
   */
  private double heapRise(Growth window) {
    return Lists.sum(
        Lists.filter(pools, pool -> pool.kind() == Pool.Kind.HEAP),
        heap -> rise(curve(heap, heap.levels()::get), window));
  }

  /** The part of the process's memory that the allocator's own two pools answer for. */
  private long insideMalloc(Pool process, int point) {
    long bytes = 0;
    for (Pool pool : process.kind() == Pool.Kind.PROCESS ? pools : List.<Pool>of()) {
      if (pool.kind() == Pool.Kind.MALLOC || pool.kind() == Pool.Kind.MALLOC_FREE) {
        int index = Collections.binarySearch(pool.times(), process.times().get(point));
        index = Math.min(Account.points(pool) - 1, index >= 0 ? index : Math.max(0, -index - 2));
        bytes += pool.levels().get(index) - pool.explained().get(index);
      }
    }
    return bytes;
  }

  /** Growth may be spread over so many holders that none of them shows it. */
  private void checkTogether(Pool.Kind kind, List<Candidate> settled, boolean offHeap) {
    History all = new History(evidence.emission.run().elapsed());
    for (Candidate candidate : settled) {
      List<Sample> live = candidate.history().live();
      boolean isNative = Lists.any(live, sample -> sample.site().category().isNative());
      if (!candidate.key().soft() && isNative == offHeap && !NativeParts.isItems(live)) {
        all.addAll(candidate.history());
      }
    }
    Curve curve = evidence.curve(all);
    Growth growth = evidence.unlessRefuted(evidence.trend.in(curve, floor), all, Optional.empty());
    if (growth.shape() == Growth.Shape.STEADY) {
      unexplained.add(
          new Growing(
              describe(kind, curve, growth),
              "It is spread over many holders, none of which grows steadily by itself."));
    }
  }

  private Optional<Growth> rising(Curve curve, double least) {
    return Optional.of(evidence.trend.in(curve, least)).filter(growth -> growth.shape().isRising());
  }

  private static double rise(Curve curve, Growth window) {
    return curve.level(window.until()).bytes() - curve.level(window.since()).bytes();
  }

  /** Readings go on while a dump is made, when the application may already have ended. */
  private Curve curve(Pool pool, IntToLongFunction figure) {
    NavigableMap<Long, Curve.Level> readings = new TreeMap<>();
    for (int i = 0; i < Account.points(pool); i++) {
      if (i == 0 || pool.times().get(i) <= evidence.emission.run().elapsed()) {
        readings.put(pool.times().get(i), Curve.Level.reading((double) figure.applyAsLong(i), 0));
      }
    }
    return Curve.ofReadings(readings);
  }

  private static String fragmentation(Growth free) {
    return "What malloc keeps free grew by "
        + Units.bytes(free.bytes())
        + ". This is fragmentation and not a leak. Try MALLOC_ARENA_MAX=2, -XX:TrimNativeHeapInterval or another allocator.";
  }

  /** A pool's unexplained growth in the shape of a suspect, whose holder is the pool's name. */
  private Suspect describe(Pool.Kind kind, Curve curve, Growth growth) {
    Category category =
        switch (kind) {
          case HEAP -> Category.HEAP;
          case METASPACE -> Category.CLASSES;
          case DIRECT -> Category.DIRECT_BUFFER;
          case MALLOC -> Category.MALLOC;
          case THREADS -> Category.THREAD_STACK;
          case DESCRIPTORS -> Category.DESCRIPTOR;
          default -> Category.OTHER;
        };
    long unknown = Emission.UNKNOWN;
    long amount = Math.round(growth.bytes());
    long bytes = kind.isCount() ? unknown : amount;
    String evidenceLine =
        "The pool \""
            + kind.label()
            + "\" grew by "
            + (kind.isCount() ? Long.toString(amount) : Units.bytes(growth.bytes()))
            + " in the last "
            + Units.duration(growth.until() - growth.since())
            + ".";
    return new Suspect(
        new Site(category, kind.key(), List.of()),
        null,
        Fingerprint.of(List.of("pool", kind.key())),
        bytes,
        bytes,
        bytes,
        unknown,
        false,
        kind.isCount() ? unknown : Math.round(growth.bytesPerSecond()),
        unknown,
        "",
        0,
        0,
        0,
        growth.since(),
        curve.end(),
        evidence.emission.run().trigger(),
        List.of(evidenceLine),
        List.of(),
        false,
        kind.label(),
        List.of(),
        unknown,
        kind.isCount() ? amount : unknown,
        "",
        unknown,
        List.of(),
        List.of());
  }
}
