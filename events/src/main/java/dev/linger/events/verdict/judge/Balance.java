package dev.linger.events.verdict.judge;

import dev.linger.events.Emission;
import dev.linger.events.Pool;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.group.Holding;
import dev.linger.events.verdict.measure.Account;
import dev.linger.events.verdict.measure.Curve;
import dev.linger.events.verdict.measure.Series;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;

/** Checks the accounts: nothing may grow as a whole by more than its parts explain. */
public final class Balance {
  /**
   * A pool's growth that no finding accounts for.
   *
   * @param spread whether it lies in holders that were each dismissed, and not outside all holders
   */
  public record Rest(Pool.Kind kind, Growth growth, boolean spread) {}

  private final Emission emission;
  private final Findings findings;
  private final List<Pool> pools;

  public Balance(Emission emission, Findings findings) {
    this.emission = emission;
    this.findings = findings;
    this.pools = Lists.filter(Account.pools(emission), pool -> Account.points(pool) > 0);
  }

  /** The least growth of a pool that is noticed. */
  public double floor() {
    return Limits.gaugeFloor(findings.liveHeap());
  }

  /** What grows beside the findings that are named, which include free memory that malloc keeps. */
  public List<Rest> rests(List<Finding> dismissed) {
    List<Rest> rests = new ArrayList<>();
    // The JVM empties its code cache by itself.
    for (Pool pool :
        Lists.filter(
            pools, p -> p.kind() != Pool.Kind.CODE_CACHE && p.kind() != Pool.Kind.UNKNOWN)) {
      NavigableMap<Long, Double> unexplained = unexplained(pool);
      if (pool.kind() == Pool.Kind.PROCESS) {
        Lists.filter(pools, p -> p.kind() == Pool.Kind.MALLOC || p.kind() == Pool.Kind.MALLOC_FREE)
            .forEach(inside -> subtract(unexplained, unexplained(inside)));
      }
      beyondError(pool, Series.of(unexplained), findings.trend())
          .ifPresent(growth -> rests.add(new Rest(pool.kind(), growth, false)));
    }
    together(Pool.Kind.HEAP, dismissed).ifPresent(rests::add);
    together(Pool.Kind.PROCESS, dismissed).ifPresent(rests::add);
    return rests;
  }

  /** Where the error covers a window, it may have come early, so the later ones are tried too. */
  private Optional<Growth> beyondError(Pool pool, Series rest, Trend trend) {
    Growth growth = trend.in(rest, pool.kind().isCount() ? Limits.FEWEST_ITEMS : floor());
    // Free memory only gets a note, and the allocator may be read too rarely to show it as even.
    boolean grows =
        pool.kind() == Pool.Kind.MALLOC_FREE
            ? growth.shape().isAboveFloor()
            : growth.shape().isEven();
    if (grows && growth.bytes() <= error(pool, growth)) {
      return beyondError(pool, rest, new Trend(trend.timelines(), growth.underWay() + 1));
    }
    return grows ? Optional.of(growth) : Optional.empty();
  }

  /**
   * The explained part is sampled or modelled, so a rest that is small beside it is its error. The
   * heap's resident size is taken to be its peak use. Collectors also touch the pages that they
   * copy survivors into, so while the heap grows that estimate can fall behind by as much.
   */
  private double error(Pool pool, Growth window) {
    double explained = swing(readings(pool, pool.explained()::get), window);
    return pool.kind() == Pool.Kind.PROCESS
        ? explained * Limits.RESIDENT_ERROR
            + Lists.sum(
                Lists.filter(pools, heap -> heap.kind() == Pool.Kind.HEAP),
                heap -> swing(readings(heap, heap.levels()::get), window))
        : explained / Limits.MARGIN;
  }

  private static double swing(NavigableMap<Long, Double> readings, Growth window) {
    Long before = readings.floorKey(window.since());
    Collection<Double> levels =
        readings.tailMap(before == null ? readings.firstKey() : before).values();
    return Collections.max(levels) - Collections.min(levels);
  }

  /**
   * The allocator is read less often, so the rest is known only up to its latest reading, if that
   * is recent.
   */
  private static void subtract(NavigableMap<Long, Double> whole, NavigableMap<Long, Double> part) {
    Curve curve = Curve.of(part);
    if (whole.lastKey() - curve.end() < Limits.PATIENCE) {
      whole.tailMap(Math.max(whole.firstKey(), curve.end()), false).clear();
    }
    whole.replaceAll((time, level) -> level - curve.level(time));
  }

  private NavigableMap<Long, Double> unexplained(Pool pool) {
    return readings(pool, i -> pool.levels().get(i) - pool.explained().get(i));
  }

  /** A holder that was dismissed explains no growth, and many of them can add up to a leak. */
  private Optional<Rest> together(Pool.Kind kind, List<Finding> dismissed) {
    List<Holding> parts =
        Lists.filter(
            Lists.map(dismissed, Finding::holding),
            part ->
                !part.key().soft()
                    && !Samples.areItems(part.live())
                    && Lists.any(part.live(), s -> s.site().category().isNative())
                        == (kind == Pool.Kind.PROCESS));
    return Lists.first(parts)
        .map(
            any ->
                findings
                    .test(
                        Holding.sum(parts, emission.run().elapsed()),
                        Limits.floor(findings.liveHeap()),
                        List.of())
                    .growth())
        .filter(
            growth ->
                growth.shape() == Growth.Shape.STEADY
                    || (growth.shape().isEven() && growth.bytes() >= floor()))
        .map(growth -> new Rest(kind, growth, true));
  }

  /** Readings go on while a dump is made, when the application may already have ended. */
  private NavigableMap<Long, Double> readings(Pool pool, IntToLongFunction figure) {
    NavigableMap<Long, Double> readings = new TreeMap<>();
    for (int i = 0; i < Account.points(pool); i++) {
      if (i == 0 || pool.times().get(i) <= emission.run().elapsed()) {
        readings.put(pool.times().get(i), (double) figure.applyAsLong(i));
      }
    }
    return readings;
  }
}
