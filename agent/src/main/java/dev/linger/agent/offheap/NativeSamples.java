package dev.linger.agent.offheap;

import dev.linger.agent.host.Clock;
import dev.linger.agent.sampling.DeathHistory;
import dev.linger.agent.sampling.SampleQueue;
import dev.linger.agent.sampling.Sites;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The blocks and regions that have a stack and a birth time, from which the verdict is drawn. */
final class NativeSamples {
  /** What is freed sooner than this is never decoded, and leaves no history. */
  private static final long SETTLE_MILLIS = 250;

  private final Clock clock;
  private final Sites sites;
  private final SampleQueue queue;
  private final DeathHistory deaths = new DeathHistory();
  private final IdentityHashMap<Tracked, Boolean> freedByCollector = new IdentityHashMap<>();
  private final Set<Tracked> gone = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Map<Long, Tracked>> indexes = new ArrayList<>();

  NativeSamples(Clock clock, Sites sites, int capacity) {
    this.clock = clock;
    this.sites = sites;
    this.queue = new SampleQueue(capacity, System.nanoTime());
  }

  /** Makes an index by address, from which evicted samples are dropped. */
  NavigableMap<Long, Tracked> newIndex() {
    NavigableMap<Long, Tracked> index = new TreeMap<>();
    indexes.add(index);
    return index;
  }

  void add(Tracked sample, @Nullable Owner owner) {
    own(sample, owner);
    if (gone.size() > queue.size() / 4) {
      dropGone();
    }
    queue.add(sample);
  }

  void own(Tracked sample, @Nullable Owner owner) {
    if (owner != null) {
      sample.follow(owner.reference(), owner.hash());
      if (owner.frees()) {
        freedByCollector.put(sample, true);
      }
    }
  }

  void freed(@Nullable Tracked sample) {
    if (sample != null && !sample.isEvicted()) {
      gone.add(sample);
      long now = clock.now();
      if (sample.isDecoded()) {
        deaths.died(
            sample,
            sample.isMissed() && freedByCollector.containsKey(sample)
                ? sample.deathTime(now)
                : now);
      }
      freedByCollector.remove(sample);
    }
  }

  private void dropGone() {
    if (!gone.isEmpty()) {
      queue.removeIf(gone::contains);
      gone.clear();
    }
  }

  void settle() {
    decode(clock.now() - SETTLE_MILLIS);
  }

  private void decode(long bornUntil) {
    dropGone();
    queue.trim();
    queue.removeIf(sample -> sample.bornAt() <= bornUntil && !sample.decode(sites));
    indexes.forEach(index -> index.values().removeIf(Tracked::isEvicted));
    freedByCollector.keySet().removeIf(Tracked::isEvicted);
  }

  /** The live samples, all decoded. */
  List<Tracked> live() {
    decode(Long.MAX_VALUE);
    return List.copyOf(queue.samples());
  }

  double weightBornSince(long time) {
    double weight = 0;
    for (Tracked sample : queue.samples()) {
      weight += sample.bornAt() >= time && !gone.contains(sample) ? sample.weight() : 0;
    }
    return weight;
  }

  /** A block that is not freed is alive, unless a dead owner's cleaner is about to free it. */
  Sample.Liveness liveness(Tracked sample) {
    return freedByCollector.containsKey(sample) ? sample.liveness() : Sample.Liveness.PROVEN;
  }

  List<Turnover> turnover(long now) {
    return deaths.snapshot(now);
  }

  int size() {
    return queue.size();
  }
}
