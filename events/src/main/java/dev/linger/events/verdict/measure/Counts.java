package dev.linger.events.verdict.measure;

import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.HolderHistory;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Median;
import dev.linger.events.verdict.group.History;
import dev.linger.events.verdict.group.Holding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The sizes of a holding that have no sampling error: those of searches, and of entry counts.
 *
 * <p>A search runs beside the application, so now and then it is wrong. It misses objects in a map
 * that is being resized, and counts some twice after a collection has moved them. Entry counts and
 * samples both show that.
 */
final class Counts {
  private Counts() {}

  /** By time. Empty if searches have not counted it, or have missed a part that samples show. */
  static NavigableMap<Long, Double> of(Holding holding, Emission emission) {
    RootPath.Kind root = holding.path().map(RootPath::kind).orElse(RootPath.Kind.STATIC);
    // Only some searches ask the JVM for these roots, and the others find nothing there.
    boolean needsRoots = root == RootPath.Kind.LOCAL || root == RootPath.Kind.JNI;
    List<NavigableMap<Long, Double>> sizes = new ArrayList<>();
    List<NavigableMap<Long, Double>> entries = new ArrayList<>();
    for (HolderHistory history : holding.counts()) {
      NavigableMap<Long, Double> found = points(history.times(), history.bytes());
      for (HeapTotal total : emission.heapTotals()) {
        if (needsRoots && total.complete() && !total.exactRoots()) {
          found.remove(total.time());
        } else if (total.complete() && !found.isEmpty() && total.time() < history.times().get(0)) {
          // It was too small to list.
          found.put(total.time(), 0.0);
        }
      }
      if (!found.isEmpty()) {
        entries.add(points(history.entryTimes(), history.entries()));
        sizes.add(withoutOutliers(found, entries.get(entries.size() - 1)));
      }
    }
    Set<Long> wrong = contradicted(sum(sizes), holding.counted(), emission);
    List<NavigableMap<Long, Double>> parts = new ArrayList<>();
    for (int i = 0; i < sizes.size(); i++) {
      sizes.get(i).keySet().removeAll(wrong);
      if (!sizes.get(i).isEmpty()) {
        parts.add(withEntries(sizes.get(i), entries.get(i)));
      }
    }
    return MissedGrowth.dated(sum(parts), holding.counted().live(), emission.generations());
  }

  /**
   * The entries of the largest of a holding's holders, if they were counted. Each weighs the median
   * of what searches found for one, since a search that a release crossed is far off.
   */
  static Optional<Curve> entries(Holding holding) {
    return Lists.largest(holding.counts(), history -> (double) history.latestBytes())
        .flatMap(Counts::weighedEntries);
  }

  private static Optional<Curve> weighedEntries(HolderHistory history) {
    NavigableMap<Long, Double> counts = points(history.entryTimes(), history.entries());
    if (counts.isEmpty()) {
      return Optional.empty();
    }
    Curve entries = Curve.of(counts);
    List<Double> sizes = new ArrayList<>();
    points(history.times(), history.bytes())
        .tailMap(entries.start(), true)
        .forEach((time, bytes) -> sizes.add(bytes / entries.level(time)));
    sizes.removeIf(size -> !(size > 0 && Double.isFinite(size)));
    double each = sizes.isEmpty() ? 1 : Median.of(sizes);
    counts.replaceAll((time, count) -> count * each);
    return Optional.of(Curve.of(counts));
  }

  private static NavigableMap<Long, Double> points(List<Long> times, List<Long> values) {
    NavigableMap<Long, Double> points = new TreeMap<>();
    for (int i = 0; i < Math.min(times.size(), values.size()); i++) {
      points.put(times.get(i), (double) values.get(i));
    }
    return points;
  }

  /** At the times of the largest, since a line between two of its points is only a guess. */
  private static NavigableMap<Long, Double> sum(List<NavigableMap<Long, Double>> parts) {
    List<Curve> curves = Lists.map(parts, Curve::of);
    NavigableMap<Long, Double> sum = new TreeMap<>();
    Lists.largest(parts, part -> part.lastEntry().getValue())
        .ifPresent(
            largest ->
                largest
                    .keySet()
                    .forEach(time -> sum.put(time, Lists.sum(curves, c -> c.level(time)))));
    return sum;
  }

  /** While a collection gains entries, takes their size in each search as the median of three. */
  private static NavigableMap<Long, Double> withoutOutliers(
      NavigableMap<Long, Double> sizes, NavigableMap<Long, Double> counts) {
    NavigableMap<Long, Double> smooth = new TreeMap<>(sizes);
    if (!counts.isEmpty()) {
      Curve entries = Curve.of(counts);
      Curve bytes = Curve.of(sizes);
      for (long time : sizes.keySet()) {
        long before = bytes.before(time - 1);
        long after = bytes.after(time);
        if (before >= entries.start()
            && 0 < entries.level(before)
            && entries.level(before) < entries.level(time)
            && entries.level(time) < entries.level(after)) {
          double[] each = {
            bytes.level(before) / entries.level(before),
            bytes.level(time) / entries.level(time),
            bytes.level(after) / entries.level(after)
          };
          smooth.put(time, Median.of(each) * entries.level(time));
        }
      }
    }
    return smooth;
  }

  /**
   * The searches that found less than the samples prove, or after a move more than they allow. It
   * is all of them if what is left does not account for the samples.
   */
  private static Set<Long> contradicted(
      NavigableMap<Long, Double> sizes, History samples, Emission emission) {
    Set<Long> moved =
        new HashSet<>(
            Lists.map(Lists.filter(emission.heapTotals(), HeapTotal::moved), HeapTotal::time));
    Set<Long> wrong = new HashSet<>();
    Map.Entry<Long, Double> sound = Map.entry(0L, 0.0);
    for (Map.Entry<Long, Double> size : sizes.entrySet()) {
      double change = size.getValue() - sound.getValue();
      if (size.getValue() < least(samples, size.getKey(), change < 0 ? 1 : Limits.SAMPLER_BIAS)
          || (change > 0
              && moved.contains(size.getKey())
              && change > most(samples, sound.getKey(), size.getKey(), emission.run()))) {
        wrong.add(size.getKey());
      } else {
        sound = size;
      }
    }
    return !sizes.isEmpty()
            && sound.getValue() < least(samples, sizes.lastKey(), Limits.SAMPLER_BIAS)
        ? new HashSet<>(sizes.keySet())
        : wrong;
  }

  /**
   * What was born before a time and is still alive was alive then.
   *
   * @param bias the factor by which samples may be too heavy. It would not explain a fall.
   */
  private static double least(History samples, long time, double bias) {
    Estimate alive = Estimate.of(Lists.filter(samples.live(), sample -> sample.bornAt() < time));
    return Math.min(alive.least(Limits.STANDARD_ERRORS), alive.bytes() / bias);
  }

  /** The most that can have been added between two times. A lower bound sets no limit. */
  private static double most(History samples, long from, long to, Run run) {
    if (Lists.any(samples.live(), Sample::partial)) {
      return Double.POSITIVE_INFINITY;
    }
    Sampled change = Sampled.of(samples, new long[] {from, to});
    double variance = change.variance(from, to) + Math.pow((double) run.sampling().resolution(), 2);
    return change.bytes().level(to)
        - change.bytes().level(from)
        + Limits.STANDARD_ERRORS * Math.sqrt(variance);
  }

  /** Adds the moments between and after searches at which the number of entries changed. */
  private static NavigableMap<Long, Double> withEntries(
      NavigableMap<Long, Double> sizes, NavigableMap<Long, Double> counts) {
    if (counts.isEmpty()) {
      return sizes;
    }
    Curve entries = Curve.of(counts);
    NavigableMap<Long, Double> all = new TreeMap<>(sizes);
    double each = 0;
    for (long from : sizes.tailMap(entries.start(), true).keySet()) {
      Long next = sizes.higherKey(from);
      long to = next == null ? Long.MAX_VALUE : next;
      double bytes = sizes.getOrDefault(from, 0.0);
      double error = 0;
      if (next != null) {
        long fuller = entries.level(from) > entries.level(to) ? from : to;
        double full = sizes.getOrDefault(fuller, 0.0);
        each = full / Math.max(1, entries.level(fuller));
        double change = sizes.getOrDefault(to, 0.0) - bytes;
        error = change - each * (entries.level(to) - entries.level(from));
        each =
            Math.abs(error)
                    <= Limits.PREDICTED * Math.max(Math.abs(change), Limits.PREDICTED * full)
                ? each
                : 0;
      }
      for (long time : counts.subMap(from, false, to, false).keySet()) {
        double now = entries.level(time);
        boolean changes =
            now != entries.level(entries.before(time - 1))
                || now != entries.level(entries.after(time));
        if (each > 0 && changes) {
          double share = (double) (time - from) / (double) (to - from);
          all.put(time, Math.max(0, bytes + each * (now - entries.level(from)) + error * share));
        }
      }
    }
    return all;
  }
}
