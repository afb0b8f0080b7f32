package dev.linger.events.verdict.describe;

import dev.linger.events.Branch;
import dev.linger.events.Breakdown;
import dev.linger.events.Explanation;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.group.History;
import dev.linger.events.verdict.group.Holding;
import dev.linger.events.verdict.judge.Finding;
import dev.linger.events.verdict.judge.Growth;
import dev.linger.events.verdict.measure.Series;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;

/**
 * How much of a finding is the leak, and not start-up data or a buffer in the same holder. Counts
 * know what the holder has gained, and only samples know which code added it.
 *
 * @param samples those that belong to the leak
 */
record LeakSize(Estimate estimate, List<Sample> samples) {
  static LeakSize of(Finding finding, Explanation explanation) {
    Growth window = finding.growth();
    Holding holding = finding.holding();
    List<Sample> own = recurring(holding, window);
    Series series = finding.series();
    if (!series.isCounted() || holding.counts().isEmpty()) {
      own = own.isEmpty() ? holding.live() : own;
      return new LeakSize(Estimate.of(own), own);
    }
    Set<Sample> ofTheLeak = Samples.setOf(own);
    History uncounted = holding.uncounted();
    long now = series.end();
    // What it had before the growth is working data, if most of that has been replaced since.
    History.Level before = holding.counted().at(window.since());
    double had = series.level(window.since()) - uncounted.at(window.since()).bytes();
    long from = (before.bytes() - before.survivors()) * Limits.MARGIN > had ? window.since() : 0;
    double gained = series.rise(from, now) - uncounted.at(now).bytes() + uncounted.at(from).bytes();
    double steady =
        Math.min(
            gained,
            window.bytes() - uncounted.at(now).bytes() + uncounted.at(window.since()).bytes());
    Estimate mine = Estimate.of(Lists.filter(holding.counted().live(), ofTheLeak::contains));
    List<Sample> foreign = Lists.filter(holding.counted().live(), s -> !ofTheLeak.contains(s));
    Estimate others = Estimate.of(foreign);
    double all = Math.max(1, mine.bytes() + others.bytes());
    double share = 1 - others.bytes() / all;
    double variance =
        Math.pow(gained / all, 2)
            * (share * share * others.variance() + (1 - share) * (1 - share) * mine.variance());
    double error =
        Lists.any(holding.listed(), found -> found.accuracy() != Holder.Accuracy.COUNTED)
            ? Limits.INEXACT_ERROR
            : 0;
    // What the holder gained beyond its steady growth counts only if the samples show whose it is.
    Estimate heap =
        others.bytes() == 0 || share * gained - Limits.MARGIN * Math.sqrt(variance) > steady
            ? new Estimate(Math.max(0, share * gained), variance + Math.pow(error * gained, 2))
            : new Estimate(
                Math.max(0, steady), Math.min(variance, Math.pow(share * gained - steady, 2)));
    List<Branch> beside = branchesBeside(holding, explanation, own, foreign);
    if (!beside.isEmpty()) {
      double elsewhere = Lists.sum(beside, Branch::liveBytes);
      double most =
          Math.max(
              steady / Limits.MARGIN, series.level(now) - uncounted.at(now).bytes() - elsewhere);
      boolean mixed = Lists.any(foreign, s -> !Lists.any(beside, branch -> isBelow(s, branch)));
      double least = mixed ? 0 : Math.min(most, Math.max(0, gained - elsewhere));
      heap =
          new Estimate(
              Math.max(least, Math.min(most, heap.bytes())),
              Math.min(heap.variance(), Math.pow(most - least, 2)));
    }
    Estimate rest = Estimate.of(Lists.filter(uncounted.live(), ofTheLeak::contains));
    return new LeakSize(
        new Estimate(heap.bytes() + rest.bytes(), heap.variance() + rest.variance()), own);
  }

  /**
   * The counted fields below the holder that lead to other code's samples, and none of the leak.
   */
  private static List<Branch> branchesBeside(
      Holding holding, Explanation explanation, List<Sample> own, List<Sample> foreign) {
    List<Branch> beside = new ArrayList<>();
    for (Breakdown inside : explanation.breakdowns()) {
      if (Lists.any(
          holding.listed(),
          found ->
              found.accuracy() == Holder.Accuracy.COUNTED && found.path().equals(inside.path()))) {
        int taken = Integer.MAX_VALUE;
        for (Branch branch : inside.branches()) {
          if (branch.depth() > 0 && branch.depth() <= taken) {
            boolean other =
                Lists.any(foreign, sample -> isBelow(sample, branch))
                    && !Lists.any(own, sample -> isBelow(sample, branch));
            taken = other ? branch.depth() : Integer.MAX_VALUE;
            if (other) {
              beside.add(branch);
            }
          }
        }
      }
    }
    return beside;
  }

  private static boolean isBelow(Sample sample, Branch branch) {
    RootPath path = sample.path();
    return path != null && path.passes(branch.step());
  }

  /** Leaves out the sites that were done long before the growth, or that made one step in it. */
  private static List<Sample> recurring(Holding holding, Growth growth) {
    long quarter = growth.millis() / 4;
    List<Sample> recent =
        Lists.filter(holding.live(), sample -> sample.bornAt() >= growth.since() - 2 * quarter);
    Set<Site> recurring = new HashSet<>();
    for (List<Sample> site : Lists.group(recent, Sample::site).values()) {
      LongSummaryStatistics births = Samples.births(site);
      boolean early = births.getMax() < growth.since() + quarter;
      boolean step =
          births.getMax() - births.getMin() < quarter
              && births.getMax() < growth.until() - quarter
              && !hasReplaced(holding, site.get(0).site());
      if (!(early || step) || !hasStopped(site, recent)) {
        recurring.add(site.get(0).site());
      }
    }
    return Lists.filter(holding.live(), sample -> recurring.contains(sample.site()));
  }

  /** Whether a site would have had several of the samples since its last, had it kept its share. */
  private static boolean hasStopped(List<Sample> site, List<Sample> all) {
    long last = Samples.births(site).getMax();
    int later = Lists.filter(all, sample -> sample.bornAt() > last).size();
    return later * Lists.sum(site, Sample::weight)
        >= Limits.MISSING_SAMPLES * Lists.sum(all, Sample::weight);
  }

  /** Whether earlier objects of a site have died, as the smaller copies of a growing array do. */
  private static boolean hasReplaced(Holding holding, Site site) {
    return !holding.counted().deadBirths(site).isEmpty()
        || !holding.uncounted().deadBirths(site).isEmpty();
  }
}
