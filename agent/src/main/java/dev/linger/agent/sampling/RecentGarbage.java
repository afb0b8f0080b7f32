package dev.linger.agent.sampling;

import dev.linger.events.Sample;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last few heap samples that died, which reports show as examples of garbage. */
final class RecentGarbage {
  /** Decoding is costly, so once the list is full, one collection replaces only so many. */
  private static final int PER_COLLECTION = 8;

  private final int capacity;
  private final Sites sites;
  private final Deque<Sample> samples = new ArrayDeque<>();

  RecentGarbage(int capacity, Sites sites) {
    this.capacity = capacity;
    this.sites = sites;
  }

  /** How many of the samples that have just died young are worth adding. */
  int wanted() {
    return Math.max(PER_COLLECTION, capacity - samples.size());
  }

  void add(HeapSample sample, long now, long collections) {
    if (capacity > 0 && sample.decode(sites)) {
      if (samples.size() == capacity) {
        samples.remove();
      }
      // The collection that freed it is not one that it survived.
      samples.add(
          sample.toSample(Sample.Liveness.DEAD, now, collections - 1, /* partial= */ false));
    }
  }

  List<Sample> snapshot() {
    return List.copyOf(samples);
  }
}
