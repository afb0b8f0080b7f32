package dev.linger.agent.sampling;

import dev.linger.agent.sampling.Distributions.Measure;
import dev.linger.agent.source.AllocationSource;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Follows heap samples from birth to death. New ones wait in a nursery until a collection or a
 * search has examined them, so garbage never competes with survivors for their queue.
 */
final class HeapSamples {
  /** An undecoded stack pins class loaders, but most samples die before they are this old. */
  private static final long DECODE_AFTER = 1_000;

  private final SampleQueue<HeapSample> nursery;
  private final SampleQueue<HeapSample> survivors;
  private final GcWitness gcWitness = new GcWitness();
  private final Sites sites;
  private final AllocationSource source;
  private final DeathHistory deaths;
  private final RecentGarbage garbage;
  private final Distributions distributions;
  private long collections;

  /** When the last marking of the old generation that the survivors know of began. */
  private long lastMarking = -1;

  HeapSamples(
      SampleLimits limits,
      Sites sites,
      AllocationSource source,
      DeathHistory deaths,
      RecentGarbage garbage,
      Distributions distributions) {
    this.nursery = new SampleQueue<>(limits.nursery(), System.nanoTime());
    this.survivors = new SampleQueue<>(limits.survivors(), System.nanoTime());
    this.sites = sites;
    this.source = source;
    this.deaths = deaths;
    this.garbage = garbage;
    this.distributions = distributions;
    gcWitness.poll(0, 0);
  }

  SampleQueue<HeapSample> nursery() {
    return nursery;
  }

  SampleQueue<HeapSample> survivors() {
    return survivors;
  }

  void limit(SampleLimits limits) {
    survivors.capacity(limits.survivors());
    nursery.capacity(limits.nursery());
  }

  /** Compacts if a collection has examined any samples since the last call, and returns whether. */
  boolean poll(long now, long collectionsSoFar) {
    collections = collectionsSoFar;
    boolean collected = gcWitness.poll(now, collections);
    if (collected) {
      long start = System.nanoTime();
      compact(now);
      distributions.record(Measure.COMPACTION, (System.nanoTime() - start) / 1000);
    }
    nursery.trim();
    nursery.removeIf(sample -> now - sample.bornAt() >= DECODE_AFTER && !sample.decode(sites));
    return collected;
  }

  /** Decodes every stack, so that no sample pins a class during a search. */
  void decodeAll() {
    nursery.trim();
    nursery.removeIf(sample -> !sample.isCollected() && !sample.decode(sites));
  }

  /** Promotes the new samples that a search has proven alive, which need no collection to count. */
  void afterSearch(long now) {
    for (HeapSample sample : nursery) {
      if (sample.isProven()) {
        promote(sample, now);
      }
    }
    compact(now);
  }

  private void compact(long now) {
    compactSurvivors(now);
    compactNursery(now);
    survivors.trim();
  }

  private void compactSurvivors(long now) {
    boolean marked = gcWitness.oldSeenAt() > lastMarking;
    lastMarking = gcWitness.oldSeenAt();
    for (HeapSample sample : survivors) {
      if (sample.isCollected()) {
        survivors.remove(sample);
        deaths.died(sample, sample.deathTime(now));
        recordLifetime(sample, now);
        garbage.add(sample, now, collections);
      } else if (marked && sample.bornAt() < gcWitness.oldSeen() && !sample.wasUnreachable()) {
        sample.evidence.survivedWholeCollection(lastMarking);
      }
    }
  }

  private void compactNursery(long now) {
    int examples = garbage.wanted();
    for (HeapSample sample : nursery) {
      // In this order, a collection between the two questions cannot pass garbage as a survivor.
      boolean examined = sample.isSeenByCollections() && gcWitness.hasExamined(sample);
      if (sample.isSeenByCollections() ? sample.isCollected() : sample.isMissed()) {
        nursery.remove(sample);
        source.diedYoung(sample.origin());
        recordLifetime(sample, now);
        if (examples-- > 0) {
          garbage.add(sample, now, collections);
        }
      } else if (examined) {
        sample.evidence.survivedYoungCollection(gcWitness.youngSeen());
        promote(sample, now);
      }
    }
  }

  private void promote(HeapSample sample, long now) {
    nursery.remove(sample);
    sample.dropSentinel();
    if (sample.decode(sites)) {
      distributions.record(Measure.SIZE, sample.size());
      source.survived(sample.origin(), now);
      survivors.add(sample);
    }
  }

  private void recordLifetime(HeapSample sample, long now) {
    distributions.record(Measure.LIFETIME, sample.deathTime(now) - sample.bornAt());
  }

  /** The weight of the new samples since a time that only a search can tell from garbage. */
  double weightForSearchesSince(long time) {
    double weight = 0;
    for (HeapSample sample : nursery) {
      weight += sample.bornAt() >= time && !sample.isSeenByCollections() ? sample.weight() : 0;
    }
    return weight;
  }

  /** When those that were born since a time, and that nothing has examined yet, reach a weight. */
  OptionalLong unexaminedReach(double bytes, long since) {
    double weight = 0;
    for (HeapSample sample : nursery) {
      weight += sample.bornAt() >= since ? sample.weight() : 0;
      if (weight >= bytes) {
        return OptionalLong.of(sample.bornAt());
      }
    }
    return OptionalLong.empty();
  }

  /** Describes the survivors that were born until {@code time}. */
  List<Sample> describeSurvivors(long time) {
    List<Sample> described = new ArrayList<>();
    for (HeapSample sample : survivors) {
      if (sample.bornAt() <= time) {
        described.add(
            sample.toSample(
                sample.liveness(), time, collections, source.missedSome(sample.origin())));
      }
    }
    return described;
  }

  /** Describes at most so many of the samples in the nursery. */
  List<Sample> describeNursery(long time, int most) {
    List<Sample> described = new ArrayList<>();
    for (HeapSample sample : nursery) {
      if (described.size() < most && !sample.isCollected() && sample.decode(sites)) {
        described.add(
            sample.toSample(Sample.Liveness.FRESH, time, collections, /* partial= */ false));
      }
    }
    return described;
  }
}
