package dev.linger.analyzer.jdk;

import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.judge.Growth;
import dev.linger.events.verdict.judge.Trend;
import dev.linger.events.verdict.judge.Verdict;
import dev.linger.events.verdict.measure.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on the JDK's samples, which have no weights. The heap after collection is put to the
 * test for {@link Growth}, and the holder whose survivors span that growth is to blame.
 *
 * <p>Young collections leave dead old objects in both. Where the file has paths, a sample without
 * one is dead. Where it has neither paths nor a late old collection, the evidence says so.
 */
final class JdkVerdict {
  private static final long UNKNOWN = Emission.UNKNOWN;

  private static final int FEWEST_COLLECTIONS = 3;
  private static final int CURVE_POINTS = 48;

  private final List<Survivor> live;
  private final List<Survivor> dead;
  private final Levels heap;
  private final Levels metaspace;
  private final long start;
  private final long end;
  private final boolean hasPaths;
  private final boolean proven;

  JdkVerdict(
      List<Survivor> samples,
      Levels heap,
      Levels metaspace,
      long start,
      long end,
      long oldCollectionAt) {
    this.hasPaths = samples.stream().anyMatch(sample -> sample.path() != null);
    this.live = samples.stream().filter(sample -> !hasPaths || sample.path() != null).toList();
    this.dead = samples.stream().filter(sample -> hasPaths && sample.path() == null).toList();
    this.heap = heap;
    this.metaspace = metaspace;
    this.start = start;
    this.end = end;
    this.proven = hasPaths || oldCollectionAt >= (start + end) / 2;
  }

  boolean hasPaths() {
    return hasPaths;
  }

  Assessment assess() {
    if (end - start < Limits.SHORTEST_RUN) {
      return inconclusive(
          "The run is too short: %s, and a verdict needs %s."
              .formatted(Units.duration(end - start), Units.duration(Limits.SHORTEST_RUN)));
    }
    if (heap.points().tailMap(start).size() < FEWEST_COLLECTIONS) {
      return inconclusive("There are too few collections to see a trend. Record for longer.");
    }
    double floor = Limits.gaugeFloor((double) heap.points().lastEntry().getValue());
    Growth trend = Trend.since(start).in(Series.of(heap.points()), floor);
    if (!trend.shape().isAboveFloor()) {
      return flat(floor);
    }
    String growth =
        "The heap after collection grew by %s in %s"
            .formatted(Units.bytes(trend.bytes()), Units.duration(trend.until() - trend.since()));
    List<List<Survivor>> holders =
        groups(live, Survivor::holder).stream()
            .filter(holder -> survivesFromEachThird(holder, trend))
            .toList();
    if (holders.isEmpty()) {
      return inconclusive(
          growth
              + ", but no holder has survivors from all of that time. It may be garbage that no old collection has seen.");
    }
    if (trend.shape() != Growth.Shape.STEADY) {
      return inconclusive(
          growth
              + ", but it may be a cache that fills or a batch. Record for longer, with path-to-gc-roots=true.");
    }
    // One leak feeds several sites, and without paths nothing tells one leak from two.
    List<Suspect> suspects =
        holders.stream()
            .limit(hasPaths ? holders.size() : 1)
            .map(holder -> suspect(holder, growth + "."))
            .toList();
    return new Assessment(
        Verdict.LEAK, UNKNOWN, List.of(), List.of(), suspects, List.of(), List.of());
  }

  private Assessment flat(double least) {
    long floor = Math.round(least);
    Optional<Growth> classes =
        Optional.of(metaspace)
            .filter(series -> !series.points().isEmpty())
            .map(series -> Trend.since(start).in(Series.of(series.points()), least))
            .filter(growth -> growth.shape().isAboveFloor());
    if (classes.isPresent()) {
      return inconclusive(
          "The heap is steady, but metaspace keeps growing, by "
              + Units.bytes(classes.get().bytes())
              + " so far. The JDK's samples do not show what keeps class loaders.");
    }
    String reason =
        "The heap after collection did not keep growing by %s or more in %s. This says nothing of native memory."
            .formatted(Units.bytes((double) floor), Units.duration(end - start));
    return new Assessment(
        Verdict.HEALTHY, floor, List.of(reason), List.of(), List.of(), List.of(), List.of());
  }

  private static Assessment inconclusive(String reason) {
    return new Assessment(
        Verdict.INCONCLUSIVE, UNKNOWN, List.of(reason), List.of(), List.of(), List.of(), List.of());
  }

  /**
   * Whether it has survivors from each third of the heap's growth, at sites whose samples mostly
   * live.
   */
  private boolean survivesFromEachThird(List<Survivor> holder, Growth trend) {
    long third = (trend.until() - trend.since()) / 3;
    Set<Site> sites = holder.stream().map(Survivor::site).collect(Collectors.toSet());
    long first = bornBy(holder, trend.since() + third);
    long second = bornBy(holder, trend.since() + 2 * third);
    return bornBy(holder, trend.since()) < first
        && first < second
        && second < holder.size()
        && dead.stream().filter(sample -> sites.contains(sample.site())).count() <= holder.size();
  }

  private Suspect suspect(List<Survivor> holder, String growth) {
    List<Survivor> afterStartUp = holder.stream().filter(s -> s.bornAt() >= at(0.1)).toList();
    List<Survivor> largest = groups(afterStartUp, Survivor::site).get(0);
    var births = holder.stream().mapToLong(Survivor::bornAt).summaryStatistics();
    List<String> evidence = new ArrayList<>();
    evidence.add(growth);
    evidence.add(
        "Its %s surviving samples were born from %s to %s into a run of %s."
            .formatted(
                holder.size(),
                Units.duration(births.getMin() - start),
                Units.duration(births.getMax() - start),
                Units.duration(end - start)));
    if (!proven) {
      evidence.add(
          "No path or old collection proves them alive; a cache that turns over can look the same.");
    }
    return new Suspect(
        Fingerprint.of(holder.get(0).holder()),
        new Suspect.Origin(
            largest.get(0).site(),
            "",
            groups(afterStartUp, Survivor::site).stream().map(same -> same.get(0).site()).toList(),
            List.of()),
        Suspect.HeldBy.only(holderOn(commonestPath(largest)), commonestPath(largest)),
        new Suspect.Size(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, false, UNKNOWN),
        new Suspect.Trend(
            UNKNOWN,
            births.getMin() - start,
            UNKNOWN,
            "",
            LongStream.rangeClosed(0, CURVE_POINTS)
                .mapToObj(i -> bornBy(holder, at((double) i / CURVE_POINTS)))
                .toList()),
        new Suspect.Metaspace(UNKNOWN, UNKNOWN, UNKNOWN),
        new Suspect.Detection(end - start, Run.Trigger.REQUEST, evidence, false));
  }

  /** The JDK does not count instances, so this is the last field before the first collection. */
  private static String holderOn(@Nullable RootPath path) {
    return path == null
        ? ""
        : path.steps().stream()
            .takeWhile(Step::isNamed)
            .reduce((outer, inner) -> inner)
            .map(Step::name)
            .orElse(path.root());
  }

  List<LiveSite> sites() {
    List<LiveSite> sites = new ArrayList<>();
    for (List<Survivor> same : groups(live, Survivor::site)) {
      Site site = same.get(0).site();
      long age =
          end - same.stream().mapToLong(Survivor::bornAt).sorted().toArray()[same.size() / 2];
      sites.add(
          new LiveSite(
              site,
              commonestPath(same),
              Fingerprint.of(site),
              Size.UNKNOWN,
              UNKNOWN,
              UNKNOWN,
              same.size(),
              age,
              0,
              false));
    }
    return sites;
  }

  List<Long> ages() {
    long[] bands = new long[Instance.AGE_BANDS];
    live.forEach(sample -> bands[Instance.ageBand(end - sample.bornAt(), end - start)]++);
    return Arrays.stream(bands).boxed().toList();
  }

  List<String> blindSpots() {
    List<String> lines = new ArrayList<>();
    lines.add("The JDK's samples have no weights, so this file cannot tell a leak's size or rate.");
    lines.add("It cannot show native memory, or what keeps a class loader.");
    if (!hasPaths) {
      lines.add("It has no paths to GC roots; record with path-to-gc-roots=true.");
    } else {
      lines.add("Samples without a path to a GC root are taken to be dead.");
    }
    if (live.stream().allMatch(sample -> sample.site().stack().isEmpty())) {
      lines.add("It has no allocation stacks; record with settings=profile.");
    }
    return lines;
  }

  private long at(double share) {
    return start + Math.round((double) (end - start) * share);
  }

  private static long bornBy(List<Survivor> samples, long time) {
    return samples.stream().filter(sample -> sample.bornAt() <= time).count();
  }

  private static @Nullable RootPath commonestPath(List<Survivor> samples) {
    return groups(samples, sample -> String.valueOf(sample.path())).get(0).get(0).path();
  }

  /** The samples that share a key, the most numerous first. */
  private static List<List<Survivor>> groups(List<Survivor> samples, Function<Survivor, ?> key) {
    return samples.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .sorted(Comparator.comparingInt(group -> -group.size()))
        .toList();
  }
}
