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
import dev.linger.events.verdict.Assessor;
import dev.linger.events.verdict.Fingerprint;
import dev.linger.events.verdict.Units;
import dev.linger.events.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on the JDK's samples, which have no weights. The heap after collection says whether
 * something grows, and the holder whose survivors span the run says what.
 *
 * <p>Young collections leave dead old objects in both. Where the file has paths, a sample without
 * one is dead. Where it has neither paths nor a late old collection, a cache that turns over
 * differs from a leak only in that it filled first, so any sign of slowing down makes it
 * inconclusive.
 */
final class JdkVerdict {
  private static final long UNKNOWN = Emission.UNKNOWN;

  /** Heap use after a young collection wanders by a region or two, and by its share of garbage. */
  private static final double SMALLEST_GROWTH = 4 << 20;

  private static final double SMALLEST_SHARE = 0.05;
  private static final int FEWEST_COLLECTIONS = 3;
  private static final int CURVE_POINTS = 48;

  private final List<Survivor> live;
  private final List<Survivor> dead;
  private final Series heap;
  private final Series metaspace;
  private final long start;
  private final long end;
  private final boolean hasPaths;
  private final boolean proven;

  JdkVerdict(
      List<Survivor> samples,
      Series heap,
      Series metaspace,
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
    if (end - start < Assessor.SHORTEST_RUN) {
      return inconclusive(
          "The run is too short: %s, and a verdict needs %s."
              .formatted(Units.duration(end - start), Units.duration(Assessor.SHORTEST_RUN)));
    }
    long from = at(0.1);
    if (heap.points().tailMap(from).size() < FEWEST_COLLECTIONS) {
      return inconclusive("There are too few collections to see a trend. Record for longer.");
    }
    long until = heap.points().lastKey();
    double early = heap.keptAt((from + until) / 2) - heap.keptAt(from);
    double late = heap.keptAt(until) - heap.keptAt((from + until) / 2);
    double floor = Math.max(SMALLEST_GROWTH, heap.keptAt(until) * SMALLEST_SHARE);
    String growth =
        "The heap after collection grew by %s in %s"
            .formatted(Units.bytes(early + late), Units.duration(until - from));
    if (early + late < floor || late < floor / 4) {
      return flat(Math.round(floor), (from + until) / 2);
    }
    List<List<Survivor>> holders =
        groups(live, Survivor::holder).stream().filter(this::spansTheRun).toList();
    if (holders.isEmpty()) {
      return inconclusive(
          growth
              + ", but no holder's survivors span the run. It may be garbage that no old collection has seen.");
    }
    if (early < floor / 4) {
      return inconclusive(growth + ", but only of late. Record for longer.");
    }
    if (!proven && (late < 0.75 * early || thinsOut(holders.get(0)))) {
      return inconclusive(
          growth
              + ", but ever more slowly, and nothing shows that its old objects are alive. Record with path-to-gc-roots=true.");
    }
    // One leak feeds several sites, and without paths nothing tells one leak from two.
    List<Suspect> suspects =
        holders.stream()
            .limit(hasPaths ? holders.size() : 1)
            .map(holder -> suspect(holder, growth + "."))
            .toList();
    return new Assessment(Verdict.LEAK, UNKNOWN, List.of(), List.of(), suspects, List.of());
  }

  private Assessment flat(long floor, long middle) {
    double classes = metaspace.keptAt(end) - metaspace.keptAt(middle);
    if (classes >= SMALLEST_GROWTH) {
      return inconclusive(
          "The heap is steady, but metaspace grew by "
              + Units.bytes(classes)
              + " in the second half. The JDK's samples do not show what keeps class loaders.");
    }
    String reason =
        "The heap after collection did not keep growing by %s or more in %s. This says nothing of native memory."
            .formatted(Units.bytes((double) floor), Units.duration(end - start));
    return new Assessment(Verdict.HEALTHY, floor, List.of(reason), List.of(), List.of(), List.of());
  }

  private static Assessment inconclusive(String reason) {
    return new Assessment(
        Verdict.INCONCLUSIVE, UNKNOWN, List.of(reason), List.of(), List.of(), List.of());
  }

  /**
   * Born in both halves, over half the run and until lately, at sites whose samples mostly live.
   */
  private boolean spansTheRun(List<Survivor> holder) {
    var births = holder.stream().mapToLong(Survivor::bornAt).summaryStatistics();
    long early = bornBy(holder, at(0.5));
    Set<Site> sites = holder.stream().map(Survivor::site).collect(Collectors.toSet());
    return early >= 2
        && holder.size() - early >= 2
        && births.getMax() - births.getMin() >= (end - start) / 2
        && births.getMax() >= at(2.0 / 3)
        && dead.stream().filter(sample -> sites.contains(sample.site())).count() <= holder.size();
  }

  /** Whether the first half has more births than the second, by three standard errors. */
  private boolean thinsOut(List<Survivor> holder) {
    return (double) (2 * bornBy(holder, at(0.5)) - holder.size()) > 3 * Math.sqrt(holder.size());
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
        largest.get(0).site(),
        commonestPath(largest),
        Fingerprint.of(holder.get(0).holder()),
        UNKNOWN,
        UNKNOWN,
        UNKNOWN,
        UNKNOWN,
        false,
        UNKNOWN,
        UNKNOWN,
        "",
        UNKNOWN,
        UNKNOWN,
        UNKNOWN,
        births.getMin() - start,
        end - start,
        Run.Trigger.REQUEST,
        evidence,
        LongStream.rangeClosed(0, CURVE_POINTS)
            .mapToObj(i -> bornBy(holder, at((double) i / CURVE_POINTS)))
            .toList(),
        false,
        holderOn(commonestPath(largest)),
        List.of(),
        UNKNOWN,
        UNKNOWN,
        "",
        UNKNOWN,
        groups(afterStartUp, Survivor::site).stream().map(same -> same.get(0).site()).toList(),
        List.of());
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
