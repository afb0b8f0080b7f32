package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Holders.HolderKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives the verdict. The agent and the command line both call {@link #assess}. */
public final class Assessor {
  /** A shorter run is all start-up, unless memory is already running out. */
  public static final long SHORTEST_RUN = 4_000;

  /** Growth below this, or below a hundredth of the live heap, is never called a leak. */
  public static final long SMALLEST_LEAK = 1 << 20;

  /** The fewest samples of steady growth that pass the test: sixteen in the middle half. */
  public static final int FEWEST_SAMPLES = 32;

  private static final double EXHAUSTED = 0.85;

  private final Emission emission;
  private final Run run;
  private final Holders holders;
  private final double floor;
  private final List<String> missing = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private Assessor(Emission emission) {
    this.emission = emission;
    this.run = emission.run();
    this.holders = new Holders(emission.loaders(), run.elapsed());
    double liveHeap = Estimate.of(Lists.filter(emission.objects(), Sample::isLive)).bytes();
    this.floor = Math.max((double) SMALLEST_LEAK, liveHeap / 100);
  }

  public static Assessment assess(Emission emission) {
    return new Assessor(emission).assess();
  }

  private Assessment assess() {
    List<Suspect> suspects = new ArrayList<>();
    if (run.elapsed() >= SHORTEST_RUN || run.trigger() == Run.Trigger.PRESSURE) {
      suspects.addAll(suspects());
    }
    List<Suspect> earlier = new ArrayList<>();
    for (Suspect finding : emission.findings()) {
      if (!Lists.any(suspects, suspect -> isSame(suspect, finding))) {
        (stillStands(finding) ? suspects : earlier).add(finding);
      }
    }
    suspects.sort(Comparator.comparingLong(Suspect::liveBytes).reversed());

    long detectable = Math.max(Math.round(floor), FEWEST_SAMPLES * run.resolution());
    checkCoverage(detectable);
    Unexplained.offHeap(emission, floor).ifPresent(notes::add);
    if (!suspects.isEmpty()) {
      return new Assessment(Verdict.LEAK, detectable, List.of(), notes, suspects, earlier);
    }
    if (!missing.isEmpty()) {
      return new Assessment(Verdict.INCONCLUSIVE, detectable, missing, notes, List.of(), earlier);
    }
    String reason =
        "No holder grew steadily by "
            + Units.bytes((double) detectable)
            + " or more in "
            + Units.duration(run.elapsed())
            + ", judged from "
            + Lists.filter(emission.samples(), Sample::isLive).size()
            + " live samples and "
            + observationsAt(Long.MAX_VALUE)
            + " collections and root searches.";
    return new Assessment(Verdict.HEALTHY, detectable, List.of(reason), notes, List.of(), earlier);
  }

  private List<Suspect> suspects() {
    List<Leak> growing = new ArrayList<>();
    Map<HolderKey, History> others = new LinkedHashMap<>();
    Histories.of(emission, holders)
        .forEach(
            (holder, history) ->
                examine(holder, history)
                    .ifPresentOrElse(growing::add, () -> others.put(holder, history)));
    growing.sort(Comparator.comparingDouble(Leak::bytes).reversed());
    for (int i = growing.size() - 1; i > 0; i--) {
      Leak smaller = growing.get(i);
      Optional<Leak> larger = Lists.first(growing.subList(0, i), smaller::isSameAs);
      if (larger.isPresent()) {
        larger.get().absorb(growing.remove(i));
      }
    }
    for (Leak leak : growing) {
      others.entrySet().removeIf(other -> leak.absorbIfSharing(other.getKey(), other.getValue()));
    }
    Headroom headroom = new Headroom(emission);
    return withoutBusyPools(
        Lists.map(growing, leak -> leak.describe(run, headroom, emission.holders())));
  }

  /** A pool that grows because its buffers are not released is not to blame. The buffers are. */
  private List<Suspect> withoutBusyPools(List<Suspect> suspects) {
    List<Suspect> others = Lists.filter(suspects, s -> s.site().category() != Category.NETTY_POOL);
    if (others.size() == suspects.size()
        || Lists.any(others, s -> s.site().category() == Category.NETTY_BUFFER)) {
      return others;
    }
    // A chunk's bytes are only those that no buffer takes.
    if (liveBytes(Category.NETTY_BUFFER) < liveBytes(Category.NETTY_POOL)) {
      return suspects;
    }
    missing.add("Netty's pools grow, but no taker of buffers grows steadily. Run for longer.");
    return others;
  }

  private double liveBytes(Category category) {
    return Estimate.of(
            Lists.filter(
                emission.samples(),
                sample -> sample.isLive() && sample.site().category() == category))
        .bytes();
  }

  private Optional<Leak> examine(HolderKey holder, History history) {
    long now = run.elapsed();
    double floor = NativeParts.floor(history.live(), this.floor);
    if (history.at(now).bytes() < floor) {
      return Optional.empty();
    }
    List<Growth> spans =
        OutgrownArray.in(history, now)
            .map(array -> Growth.find(array::at, now, floor))
            .filter(found -> !found.isEmpty())
            .orElseGet(() -> Growth.find(history::at, now, floor));
    if (spans.isEmpty()) {
      return Optional.empty();
    }
    Site site = Parts.heaviest(history.live(), Sample::site).get(0).site();
    String what = Units.bytes(spans.get(0).bytes()) + " from " + site.caller();
    if (holder.soft()) {
      notes.add(
          "Only soft references hold a growing "
              + what
              + ". The JVM frees it before it runs out of memory.");
      return Optional.empty();
    }
    List<Sample> proven = Lists.filter(history.live(), s -> s.liveness() == Sample.Liveness.PROVEN);
    if (2 * Math.max(Estimate.of(proven).bytes(), walkedBytes(holder, proven))
        < Estimate.of(history.live()).bytes()) {
      missing.add(
          what
              + " may be growing, or dead and not yet collected. Dump with gc=true or a longer cutoff.");
      return Optional.empty();
    }
    Optional<Growth> seen =
        Lists.first(spans, span -> site.category().isNative() || isWitnessed(span));
    if (seen.isEmpty()) {
      missing.add(
          what
              + " is recent, and no collection shows whether it replaced older data. Run for longer.");
    }
    return seen.map(growth -> new Leak(holder, history, growth, holders, emission.retentions()));
  }

  /** What a search that ended early found a holder to have. It reached only some of its samples. */
  private double walkedBytes(HolderKey holder, List<Sample> reached) {
    RootPath path = Parts.heaviestPath(reached);
    if (path == null || run.search() == Run.Search.COMPLETE) {
      return 0;
    }
    return Lists.sum(
        Lists.filter(
            emission.holders(),
            walked -> !walked.path().soft() && walked.name().equals(holder.nameOn(path))),
        Holder::liveBytes);
  }

  /** Whether anything looked at the heap near the start of a span. Else all of it looks new. */
  private boolean isWitnessed(Growth growth) {
    long reach = (growth.until() - growth.since()) / 2;
    return growth.since() == 0
        || observationsAt(growth.since() + reach) > observationsAt(growth.since() - 2 * reach);
  }

  private long observationsAt(long time) {
    long most = 0;
    for (Generation generation : emission.generations()) {
      most = generation.time() <= time ? Math.max(most, generation.observations()) : most;
    }
    return most;
  }

  private void checkCoverage(long detectable) {
    if (run.elapsed() < SHORTEST_RUN) {
      missing.add(
          0,
          "The run is too short: "
              + Units.duration(run.elapsed())
              + ", and a verdict needs "
              + Units.duration(SHORTEST_RUN)
              + ".");
    } else if (observationsAt(Long.MAX_VALUE) == 0) {
      missing.add(
          "No collection or complete root search has looked at the samples. Dump with gc=true.");
    } else if (run.maxHeap() > 0 && detectable > run.maxHeap() / 4) {
      missing.add(
          "There are too few samples to find a leak under "
              + Units.bytes((double) detectable)
              + ". Raise samples or lower interval.");
    } else {
      Unexplained.onHeap(emission, floor).ifPresent(missing::add);
    }
  }

  private static boolean isSame(Suspect one, Suspect other) {
    return one.fingerprint().equals(other.fingerprint()) || one.site().equals(other.site());
  }

  /**
   * Whether a finding outlives the data that showed it. A leak also stops when memory runs out, and
   * also goes when shutdown releases it; neither is evidence of health.
   */
  private boolean stillStands(Suspect finding) {
    // A JVM can spend several times its run collecting before it gives up.
    if (finding.foundAt() >= run.elapsed() / 8
        && Lists.any(
            emission.generations(), g -> g.time() >= finding.foundAt() && isExhausted(g))) {
      return true;
    }
    boolean released =
        !Lists.any(
            emission.samples(),
            s ->
                s.isLive()
                    && s.site().equals(finding.site())
                    && s.bornAt() <= finding.foundAt() * 9 / 10);
    return run.trigger() == Run.Trigger.EXIT
        && finding.foundAt() >= run.elapsed() / 2
        && released
        && !finding.withdrawn();
  }

  private boolean isExhausted(Generation generation) {
    return isExhausted(generation.heapAfterCollection(), run.maxHeap())
        || isExhausted(generation.metaspace(), run.maxMetaspace())
        || isExhausted(generation.resident(), run.memoryLimit());
  }

  private static boolean isExhausted(long used, long limit) {
    return limit > 0 && (double) used >= EXHAUSTED * (double) limit;
  }
}
