package dev.linger.events.verdict.describe;

import dev.linger.events.Holder;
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
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * How much of a finding is the leak, and not start-up data or a buffer in the same holder. Counts
 * know what the holder has gained, and only samples know which code added it.
 *
 * @param samples those that belong to the leak
 */
record LeakSize(Estimate estimate, List<Sample> samples) {
  static LeakSize of(Finding finding) {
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
    double gained = series.rise(0, now) - uncounted.at(now).bytes() + uncounted.at(0).bytes();
    double steady =
        Math.min(
            gained,
            window.bytes() - uncounted.at(now).bytes() + uncounted.at(window.since()).bytes());
    Estimate mine = Estimate.of(Lists.filter(holding.counted().live(), ofTheLeak::contains));
    Estimate others =
        Estimate.of(Lists.filter(holding.counted().live(), s -> !ofTheLeak.contains(s)));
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
    Estimate rest = Estimate.of(Lists.filter(uncounted.live(), ofTheLeak::contains));
    return new LeakSize(
        new Estimate(heap.bytes() + rest.bytes(), heap.variance() + rest.variance()), own);
  }

  /** Leaves out the sites that were done long before the growth, or that made one step in it. */
  private static List<Sample> recurring(Holding holding, Growth growth) {
    long quarter = growth.millis() / 4;
    List<Sample> recurring = new ArrayList<>();
    for (List<Sample> site : Lists.group(holding.live(), Sample::site).values()) {
      List<Long> births =
          new ArrayList<>(
              Lists.map(Lists.filter(site, s -> s.bornAt() >= growth.since()), Sample::bornAt));
      Collections.sort(births);
      // A few more come before or after most steps.
      int few = births.size() / Limits.STEP_SAMPLES;
      long last = births.isEmpty() ? 0 : births.get(births.size() - 1 - few);
      boolean step =
          births.isEmpty() || (last - births.get(few) < quarter && last < growth.until() - quarter);
      boolean large =
          site.size() >= Limits.STEP_SAMPLES
              || Estimate.of(site).bytes() * Limits.MARGIN > growth.bytes();
      boolean early =
          Samples.births(site).getMax() < growth.since() + (large ? quarter : -2 * quarter);
      if (!early && (!large || !step || hasReplaced(holding, site.get(0).site()))) {
        recurring.addAll(site);
      }
    }
    return recurring;
  }

  /** Whether earlier objects of a site have died, as the smaller copies of a growing array do. */
  private static boolean hasReplaced(Holding holding, Site site) {
    return !holding.counted().deadBirths(site).isEmpty()
        || !holding.uncounted().deadBirths(site).isEmpty();
  }
}
