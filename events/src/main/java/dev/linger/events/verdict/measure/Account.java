package dev.linger.events.verdict.measure;

import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Pool;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Median;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * One pool's level and growth, and how much of the growth Linger can attribute. Figures are bytes,
 * or counts where the kind says so.
 *
 * <p>Growth is the median slope between points an eighth of the window apart, so a single step does
 * not move it. The window is the second half of the run, and at most its last hour.
 *
 * @param limit the most that it can hold, or {@code -1}
 * @param explainedPerSecond the growth that samples and hooks account for, from zero to all of it
 * @param since where the window starts, in milliseconds since sampling started
 * @param until where it ends
 */
public record Account(
    Pool.Kind kind,
    long level,
    long limit,
    double growthPerSecond,
    double explainedPerSecond,
    long since,
    long until) {
  private static final long LONGEST_WINDOW = 3_600_000;
  private static final int POINTS = 64;
  private static final int LAG = POINTS / 8;

  /** The accounts of the pools that could be measured. */
  public static List<Account> of(Emission emission) {
    List<Account> accounts = new ArrayList<>();
    for (Pool pool : pools(emission)) {
      if (pool.kind() != Pool.Kind.UNKNOWN && points(pool) > 0) {
        accounts.add(of(pool, emission.run().elapsed()));
      }
    }
    return accounts;
  }

  /** Readings go on while a dump is made, when the application may already have ended. */
  static Account of(Pool pool, long now) {
    long until = Math.max(pool.times().get(0), Math.min(now, pool.times().get(points(pool) - 1)));
    long since = Math.max(pool.times().get(0), Math.max(until / 2, until - LONGEST_WINDOW));
    double growth = slope(pool, pool.levels(), since, until);
    double explained = slope(pool, pool.explained(), since, until);
    return new Account(
        pool.kind(),
        pool.level(),
        pool.limit(),
        growth,
        Math.max(0, Math.min(growth, explained)),
        since,
        until);
  }

  public static int points(Pool pool) {
    return Math.min(pool.times().size(), Math.min(pool.levels().size(), pool.explained().size()));
  }

  private static double slope(Pool pool, List<Long> values, long since, long until) {
    if (until <= since) {
      return 0;
    }
    double step = (double) (until - since) / POINTS;
    double[] levels = new double[POINTS + 1];
    int next = 1;
    for (int i = 0; i <= POINTS; i++) {
      double time = (double) since + i * step;
      while (next < points(pool) - 1 && (double) pool.times().get(next) < time) {
        next++;
      }
      double from = (double) pool.times().get(next - 1);
      double share =
          Math.min(1, (time - from) / Math.max(1, (double) pool.times().get(next) - from));
      levels[i] = (double) values.get(next - 1) * (1 - share) + (double) values.get(next) * share;
    }
    double[] rises = new double[POINTS + 1 - LAG];
    for (int i = 0; i < rises.length; i++) {
      rises[i] = (double) Math.round(1000 * (levels[i + LAG] - levels[i]));
    }
    return Median.of(rises) / (LAG * step);
  }

  /** A recording that has no pools has the heap and metaspace in its generations. */
  public static List<Pool> pools(Emission emission) {
    if (!emission.pools().isEmpty()) {
      return emission.pools();
    }
    return List.of(
        series(
            emission,
            Pool.Kind.HEAP,
            emission.run().limits().maxHeap(),
            Generation::heapAfterCollection,
            Generation::sampledHeap),
        series(
            emission,
            Pool.Kind.METASPACE,
            emission.run().limits().maxMetaspace(),
            Generation::metaspace,
            generation -> loaderBytes(emission, generation.time())));
  }

  private static long loaderBytes(Emission emission, long time) {
    return Math.round(
        Lists.sum(
            emission.loaders(),
            loader -> loader.isLive() && loader.bornAt() <= time ? (double) loader.weight() : 0));
  }

  private static Pool series(
      Emission emission,
      Pool.Kind kind,
      long limit,
      ToLongFunction<Generation> level,
      ToLongFunction<Generation> explained) {
    List<Generation> known =
        Lists.filter(emission.generations(), point -> level.applyAsLong(point) >= 0);
    return new Pool(
        kind,
        limit,
        Lists.map(known, Generation::time),
        Lists.map(known, level::applyAsLong),
        Lists.map(known, explained::applyAsLong));
  }
}
