package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.verdict.Holders.HolderKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts each holder of an emission to the test, with its samples and with what searches counted. */
final class Evidence {
  /** Holders are tested from this share of the floor up, so that reports can list what grows. */
  static final double LISTED = 1.0 / 16;

  /** With fewer samples than this, a leak's may all be recent by chance. */
  private static final int FEWEST_AGES = 6;

  final Emission emission;
  final Holders holders;
  final Searches searches;
  final Trend trend;
  final double floor;
  final double liveHeap;
  private final long now;

  Evidence(Emission emission) {
    this.emission = emission;
    this.now = emission.run().elapsed();
    this.holders = new Holders(emission.loaders(), now);
    this.searches = new Searches(emission);
    List<Sample> live = Lists.filter(emission.objects(), Sample::isLive);
    this.liveHeap =
        Math.max(
            Estimate.of(live).bytes(),
            searches.total().map(total -> total.level(now).bytes()).orElse(0.0));
    this.floor = Model.floor(liveHeap);
    History heap = new History(now);
    live.forEach(sample -> heap.add(sample, 1));
    Curve survivors = curve(heap);
    List<Timeline> timelines = new ArrayList<>(List.of(Timeline.WALL));
    WorkTimeline.of(emission.generations(), time -> survivors.level(time).bytes())
        .ifPresent(timelines::add);
    this.trend = new Trend(timelines, Math.max(0, emission.run().warmup()));
  }

  /** Every holder that is large enough to list. */
  List<Candidate> candidates() {
    List<Candidate> candidates = new ArrayList<>();
    Set<String> named = new HashSet<>();
    List<Map.Entry<HolderKey, History>> histories =
        new ArrayList<>(Histories.of(emission, holders).entrySet());
    // Where several share a name, the searches' sizes go to the largest.
    histories.sort((a, b) -> Double.compare(weight(b.getValue()), weight(a.getValue())));
    for (Map.Entry<HolderKey, History> holder : histories) {
      HolderKey key = holder.getKey();
      List<Sample> onHeap = Lists.filter(holder.getValue().live(), Evidence::isOnHeap);
      RootPath path = key.soft() ? null : Parts.heaviestPath(onHeap);
      Optional<Curve> counted =
          path != null && named.add(key.nameOn(path))
              ? searches.of(key.nameOn(path))
              : Optional.empty();
      test(key, holder.getValue(), counted).ifPresent(candidates::add);
    }
    for (Holder holder : emission.holders()) {
      if (!holder.path().soft() && named.add(holder.name())) {
        test(holders.of(holder.path()), new History(now), searches.of(holder.name()))
            .ifPresent(candidates::add);
      }
    }
    joinBySite(candidates);
    return candidates;
  }

  /**
   * Objects are often held twice while they are new, as the latest entry of a list may also be the
   * current one. The search counts them for the nearer holder, which hides the growth of the other.
   * So holders that one site fills are also tested together.
   */
  private void joinBySite(List<Candidate> candidates) {
    List<Candidate> sampled =
        Lists.filter(candidates, c -> !c.key().soft() && !c.history().live().isEmpty());
    for (List<Candidate> alike : Lists.group(sampled, Evidence::mainSite).values()) {
      if (alike.size() < 2 || Lists.any(alike, c -> c.growth().shape() == Growth.Shape.STEADY)) {
        continue;
      }
      History all = new History(now);
      alike.forEach(candidate -> all.addAll(candidate.history()));
      Curve curve = curve(all);
      double least = alike.get(0).floor();
      Growth growth = unlessRefuted(trend.in(curve, least), all, Optional.empty());
      Optional<Candidate> main =
          Lists.first(
              alike,
              c ->
                  growth.shape() == Growth.Shape.STEADY
                      && c.curve().kept(now).bytes() - c.curve().kept(growth.since()).bytes()
                          > growth.bytes() / Model.MARGIN);
      if (main.isPresent()) {
        candidates.removeAll(alike);
        candidates.add(
            new Candidate(main.get().key(), all, curve, Optional.empty(), growth, least));
      }
    }
  }

  private static Site mainSite(Candidate candidate) {
    return Parts.heaviest(candidate.history().live(), Sample::site).get(0).site();
  }

  private static double weight(History history) {
    return Lists.sum(history.live(), Sample::weight);
  }

  private static boolean isOnHeap(Sample sample) {
    return sample.site().category() == Category.HEAP;
  }

  private Optional<Candidate> test(HolderKey key, History history, Optional<Curve> counted) {
    double least = NativeParts.floor(history.live(), floor);
    double size = Math.max(weight(history), counted.map(c -> c.level(now).bytes()).orElse(0.0));
    if (size < least * LISTED) {
      return Optional.empty();
    }
    Candidate best = sampled(key, history, counted, least);
    if (counted.isPresent()) {
      Growth growth = trend.in(counted.get(), least);
      // Samples know the moment of each birth, so they decide where there are enough of them.
      boolean coarse =
          growth.bytes() < (double) (Assessor.FEWEST_SAMPLES * emission.run().resolution());
      Growth.Shape sampled = best.growth().shape();
      boolean better =
          growth.shape() == Growth.Shape.STEADY
              ? sampled != Growth.Shape.STEADY
              : coarse && sampled != Growth.Shape.STEADY;
      if (better) {
        boolean batch = growth.shape().isRising() && isAllRecent(history, growth);
        best =
            new Candidate(
                key,
                history,
                counted.get(),
                counted,
                batch ? growth.as(Growth.Shape.RELEASED) : growth,
                least);
      }
    }
    return Optional.of(best);
  }

  private Candidate sampled(HolderKey key, History history, Optional<Curve> counted, double least) {
    Curve curve = curve(history);
    Growth growth = trend.in(curve, least);
    Optional<OutgrownArray> array = OutgrownArray.in(history, now);
    if (array.isPresent()) {
      Curve used = Curve.ofHistory(array.get()::at, now, this::observationsAt);
      Growth inside = trend.in(used, least);
      if (inside.shape() == Growth.Shape.STEADY) {
        return new Candidate(key, history, used, counted, inside, least);
      }
    }
    if (growth.shape() == Growth.Shape.STEADY
        && hasTurnedOver(curve, growth)
        && counted.isPresent()
        && Searches.showSlowing(counted.get(), growth)) {
      growth = growth.as(Growth.Shape.SLOWING);
    }
    return new Candidate(
        key, history, curve, counted, unlessRefuted(growth, history, counted), least);
  }

  /**
   * Whether most of what the first third added has died. The samples' curve then depends on when it
   * died, which is only guessed between two searches, so it knows no better than they do.
   */
  private static boolean hasTurnedOver(Curve curve, Growth growth) {
    double left =
        curve.level(growth.since() + growth.millis() / 3).survivors()
            - curve.level(growth.since()).survivors();
    return left * Model.MARGIN < growth.thirds().get(0);
  }

  /** The growth of some samples, unless the searches have shown that they replace older objects. */
  Growth unlessRefuted(Growth growth, History history, Optional<Curve> counted) {
    boolean refuted =
        growth.shape().isRising()
            && !Lists.any(history.live(), sample -> !isOnHeap(sample) || isUnseen(sample))
            && searches.refute(growth, counted);
    return refuted ? growth.as(Growth.Shape.RELEASED) : growth;
  }

  /** Whether it lies where the searches' totals may not reach. */
  private static boolean isUnseen(Sample sample) {
    RootPath path = sample.path();
    return path != null && (path.soft() || path.kind() == RootPath.Kind.UNSEEN);
  }

  /**
   * Searches that keep in step with a batch see it a little fuller each time. Its samples are new.
   */
  private static boolean isAllRecent(History history, Growth growth) {
    long lastThird = growth.until() - (growth.until() - growth.since()) / 3;
    List<Sample> born = Lists.filter(history.live(), sample -> sample.bornAt() >= growth.since());
    return born.size() >= FEWEST_AGES
        && !growth.isMostlyIdle()
        && !Lists.any(born, sample -> sample.bornAt() < lastThird);
  }

  /** Native memory is seen the moment that it is freed. The heap is seen only now and then. */
  Curve curve(History history) {
    boolean exact = !Lists.any(history.live(), sample -> !sample.site().category().isNative());
    return Curve.ofHistory(history::at, now, exact ? time -> (double) time : this::observationsAt);
  }

  /** How many collections and complete searches had looked at the samples by a time. */
  double observationsAt(long time) {
    List<Generation> points = emission.generations();
    return points.isEmpty()
        ? 0
        : WorkTimeline.interpolate(
            points, (double) time, Generation::time, Generation::observations);
  }

  /** Whether most of a holder is known to be alive, and not merely uncollected. */
  boolean isProven(Candidate candidate) {
    List<Sample> live = candidate.history().live();
    List<Sample> proven = Lists.filter(live, s -> s.liveness() == Sample.Liveness.PROVEN);
    return candidate.isFromSearches()
        || Model.MARGIN
                * Math.max(Estimate.of(proven).bytes(), walkedBytes(candidate.key(), proven))
            >= Estimate.of(live).bytes();
  }

  /** What a search that ended early found a holder to have. It reached only some of its samples. */
  private double walkedBytes(HolderKey holder, List<Sample> reached) {
    RootPath path = Parts.heaviestPath(reached);
    if (path == null || emission.run().search() == Run.Search.COMPLETE) {
      return 0;
    }
    return Lists.sum(
        Lists.filter(
            emission.holders(),
            walked -> !walked.path().soft() && walked.name().equals(holder.nameOn(path))),
        Holder::liveBytes);
  }

  /**
   * Stands for a holder that has no sample of its growth. Its stack is unknown, since other code
   * may make objects of the same type.
   */
  Optional<Sample> standIn(Candidate candidate) {
    RootPath sampled = Parts.heaviestPath(candidate.history().live());
    return Lists.first(
            emission.holders(),
            holder ->
                !holder.path().soft()
                    && (sampled == null
                        ? holders.of(holder.path()).equals(candidate.key())
                        : holder.name().equals(candidate.key().nameOn(sampled))))
        .map(
            holder ->
                new Sample(
                    new Site(Category.HEAP, Lists.first(holder.types()).orElse(""), List.of()),
                    holder.liveBytes(),
                    holder.liveBytes(),
                    1,
                    now,
                    Emission.UNKNOWN,
                    "",
                    Emission.UNKNOWN,
                    Emission.UNKNOWN,
                    0,
                    -1,
                    false,
                    Sample.Liveness.PROVEN,
                    holder.path(),
                    null));
  }
}
