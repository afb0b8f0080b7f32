package dev.linger.events.verdict.judge;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.HeapTotal;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.group.Groups;
import dev.linger.events.verdict.group.History;
import dev.linger.events.verdict.group.Holding;
import dev.linger.events.verdict.group.Holdings;
import dev.linger.events.verdict.measure.Series;
import dev.linger.events.verdict.measure.Timeline;
import dev.linger.events.verdict.measure.WorkTimeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Groups the holders of one emission, measures each group, and puts it to the test for growth. */
public final class Findings {
  private final Emission emission;
  private final long now;
  private final double liveHeap;
  private final Trend trend;
  private final List<Finding> all = new ArrayList<>();

  public Findings(Emission emission) {
    this.emission = emission;
    now = emission.run().elapsed();
    History survivors = new History(now);
    Lists.filter(emission.objects(), Sample::isLive).forEach(sample -> survivors.add(sample, 1));
    liveHeap = liveHeap(emission);
    List<Timeline> timelines = new ArrayList<>(List.of(Timeline.WALL));
    WorkTimeline.of(emission.generations(), time -> survivors.at(time).bytes())
        .ifPresent(timelines::add);
    trend = new Trend(timelines, Math.max(0, emission.run().timeline().warmup()));

    IdentityHashMap<Holding, Finding> alone = new IdentityHashMap<>();
    Function<Holding, Finding> tested =
        one -> alone.computeIfAbsent(one, h -> test(h, floorOf(h), List.of()));
    for (List<Holding> group :
        Groups.of(
            new Holdings(emission),
            emission.retentions(),
            one -> isFollowed(one) ? gainOf(tested.apply(one)) : Groups.Gain.NONE)) {
      if (group.size() > 1) {
        List<Finding> parts = Lists.map(group, tested);
        Finding whole = test(Holding.sum(group, now), jointFloor(parts), parts);
        all.addAll(Lists.any(parts, part -> hides(whole, part)) ? parts : List.of(whole));
      } else if (isFollowed(group.get(0))) {
        all.add(tested.apply(group.get(0)));
      }
    }
  }

  /** Every finding that is large enough to follow, whether or not it grows. */
  public List<Finding> all() {
    return all;
  }

  /**
   * Whether new code that is no leak itself has lately outweighed a growth's pace in memory.
   * Loading it takes as much memory as the data that it sets up, and ends.
   */
  public boolean isStartUp(Growth growth, double bytesPerSecond) {
    if (!growth.shape().isRising() || growth.millis() >= Limits.START) {
      return false;
    }
    long span = Math.max(Limits.SHORTEST_RUN, growth.millis() / 4);
    long since = growth.until() - span;
    double code = 0;
    for (Finding other : Lists.filter(all, one -> !one.growth().shape().isRising())) {
      List<Sample> classes = Samples.only(other.holding().live(), Category.CLASSES);
      code += Estimate.of(Lists.filter(classes, sample -> sample.bornAt() > since)).bytes();
    }
    return code > Math.max(Limits.SMALLEST_GROWTH, bytesPerSecond * (double) span / 1000);
  }

  double liveHeap() {
    return liveHeap;
  }

  Trend trend() {
    return trend;
  }

  Finding test(Holding holding, double floor, List<Finding> parts) {
    Series series = Series.of(holding, emission);
    return new Finding(holding, series, trend.in(series, floor), floor, parts);
  }

  /** Whether the ups and downs of other holders hide one's growth, which none of them has lost. */
  private static boolean hides(Finding whole, Finding part) {
    Growth growth = part.growth();
    Growth.Shape together = whole.growth().shape();
    return (growth.shape().isEven()
            ? !together.isEven()
            : growth.shape().isRising() && !together.isRising())
        && whole.series().rise(growth.since(), growth.until()) * Limits.MARGIN >= growth.bytes();
  }

  private boolean isFollowed(Holding holding) {
    double counted = Lists.sum(holding.counts(), history -> (double) history.latestBytes());
    return Math.max(counted, Lists.sum(holding.live(), Sample::weight))
        >= floorOf(holding) * Limits.FOLLOWED;
  }

  private double floorOf(Holding holding) {
    List<Sample> live = holding.live();
    return Samples.areItems(live)
        ? (double) Limits.FEWEST_ITEMS * (double) live.get(0).size()
        : Limits.floor(liveHeap);
  }

  /** Each part reaches a share of its own floor, and those shares add up. */
  private double jointFloor(List<Finding> parts) {
    ToDoubleFunction<Finding> gain = part -> 1 + part.series().rise(trend.from(), now);
    return Lists.sum(parts, gain)
        / Lists.sum(parts, part -> gain.applyAsDouble(part) / part.floor());
  }

  private Groups.Gain gainOf(Finding alone) {
    Growth growth = alone.growth();
    Series series = alone.series();
    if (growth.shape().isRising()
        || (growth.shape().compareTo(Growth.Shape.SMALL) >= 0
            && Collections.min(growth.quarters()) > 0)) {
      return new Groups.Gain(
          growth.bytes() < alone.floor() ? Groups.Extent.SMALL : Groups.Extent.LARGE,
          age(series, growth));
    }
    double gained = series.rise(Math.max(trend.from(), now / 4), now);
    boolean kept =
        gained
            >= Math.max(alone.floor() * Limits.FOLLOWED, series.releasedSince(0) * Limits.MARGIN);
    return kept ? new Groups.Gain(Groups.Extent.PAST, 0) : Groups.Gain.NONE;
  }

  /**
   * How long ago steady growth began, by its pace. All that begins with the load begins together.
   */
  private long age(Series series, Growth growth) {
    long length = growth.until() - growth.since();
    double pace =
        series.rise(growth.underWay(), growth.until()) / Math.max(1, 0.75 * (double) length);
    long age = Math.round(series.rise(growth.since() - length / 4, growth.until()) / pace);
    // A pace that has risen also makes growth seem young, so the holder must have rested.
    boolean atWork = age < now && growth.pauseBefore(series) * 8 >= now && wasAtWork(now - age);
    return atWork && (growth.shape().isEven() || growth.shape() == Growth.Shape.EARLY) ? age : 0;
  }

  /** Compares paces and not amounts, so that the answer stays the same as the run goes on. */
  private boolean wasAtWork(long time) {
    Timeline work = trend.timelines().get(trend.timelines().size() - 1);
    double before = (work.reading(time) - work.reading(time / 2)) / (double) Math.max(1, time / 2);
    double since = (work.reading(now) - work.reading(time)) / (double) Math.max(1, now - time);
    return before >= since * Limits.AT_WORK;
  }

  /**
   * The least growth that the evidence could not have missed. Searches that span most of the run
   * see what is too fine for samples, and nothing can have grown by more than the heap holds.
   */
  public static long floor(Emission emission) {
    Run run = emission.run();
    List<HeapTotal> complete = Lists.filter(emission.heapTotals(), HeapTotal::complete);
    double liveHeap = liveHeap(emission);
    double unseen = (double) (Limits.FEWEST_SAMPLES * run.sampling().resolution());
    if (!complete.isEmpty()) {
      long span = complete.get(complete.size() - 1).time() - complete.get(0).time();
      unseen =
          span * Limits.MARGIN >= run.elapsed() - Math.max(0, run.timeline().warmup())
              ? 0
              : Math.min(unseen, liveHeap);
    }
    return Math.round(Math.max(Limits.floor(liveHeap), unseen));
  }

  private static double liveHeap(Emission emission) {
    List<HeapTotal> complete = Lists.filter(emission.heapTotals(), HeapTotal::complete);
    return Math.max(
        Estimate.of(Lists.filter(emission.objects(), Sample::isLive)).bytes(),
        complete.isEmpty() ? 0 : (double) complete.get(complete.size() - 1).liveBytes());
  }
}
