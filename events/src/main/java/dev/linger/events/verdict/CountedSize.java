package dev.linger.events.verdict;

import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;

/** How much of a holder is a leak, by what the searches counted. */
final class CountedSize {
  private CountedSize() {}

  /**
   * Searches cannot tell a leak's own bursts from another site's step, nor where the leak began. So
   * only the steady rise in the window counts, unless samples show that the rest is the leak's too.
   *
   * @param grown the samples that belong to the leak
   */
  static double of(Candidate part, Growth growth, List<Sample> grown) {
    if (part.counted().isEmpty()) {
      return 0;
    }
    Curve counted = part.counted().get();
    double steady = steadyRise(counted, growth);
    List<Sample> live = part.history().live();
    Set<Sample> ofTheLeak = new HashSet<>(grown);
    List<Sample> own = ofRecurringSites(Lists.filter(live, ofTheLeak::contains), growth);
    if (steady == 0 || own.isEmpty()) {
      return steady;
    }
    long firstBirth = Parts.births(own).getMin();
    double whole = riseSince(counted, firstBirth, own);
    double others = bytes(Lists.filter(live, sample -> sample.bornAt() >= firstBirth)) - bytes(own);
    boolean allItsOwn =
        others * Model.MARGIN < whole - steady && bytes(own) * Model.MARGIN >= whole;
    return allItsOwn ? whole : steady;
  }

  /** What a holder gained at its pace, also before the first search. */
  private static double steadyRise(Curve counted, Growth growth) {
    if (counted.end() < growth.until() - growth.millis() / 3) {
      return 0;
    }
    Growth seen = growth.asCountedIn(counted);
    boolean fromFirstSearch = growth.since() <= counted.start();
    double before = fromFirstSearch ? seen.bytesPerSecond() * (double) counted.start() / 1000 : 0;
    double rise =
        seen.shape().compareTo(Growth.Shape.SMALL) >= 0
            ? seen.bytes()
            : Lists.sum(seen.thirds(), third -> third);
    return Math.min(counted.level(counted.end()).bytes(), rise + before);
  }

  /** All that a holder has gained since a time. Up to the next search, the samples have to tell. */
  private static double riseSince(Curve counted, long time, List<Sample> samples) {
    long search = counted.nextPoint(time);
    double early = bytes(Lists.filter(samples, sample -> sample.bornAt() <= search));
    return counted.level(counted.end()).bytes() - Math.max(0, counted.kept(search).bytes() - early);
  }

  private static List<Sample> ofRecurringSites(List<Sample> samples, Growth growth) {
    List<Sample> recurring = new ArrayList<>();
    for (List<Sample> site : Lists.group(samples, Sample::site).values()) {
      LongSummaryStatistics births = Parts.births(site);
      if (births.getMax() - births.getMin() >= growth.millis() / 3) {
        recurring.addAll(site);
      }
    }
    return recurring;
  }

  private static double bytes(List<Sample> samples) {
    return Estimate.of(samples).bytes();
  }
}
