package dev.linger.agent.offheap.state;

import dev.linger.agent.host.Clock;
import dev.linger.agent.offheap.intake.NativeSample;
import dev.linger.agent.offheap.intake.Owner;
import dev.linger.agent.sampling.DeathHistory;
import dev.linger.agent.sampling.SampleQueue;
import dev.linger.agent.sampling.Sites;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The blocks and regions that have a stack and a birth time, from which the verdict is drawn. */
final class NativeSamples {
  /** What is freed sooner than this is never decoded, and leaves no history. */
  private static final long SETTLE_MILLIS = 250;

  private final Clock clock;
  private final Sites sites;
  private final SampleQueue<NativeSample> queue;
  private final DeathHistory deaths = new DeathHistory();
  private final List<Map<Long, NativeSample>> indexes = new ArrayList<>();

  NativeSamples(Clock clock, Sites sites, int capacity) {
    this.clock = clock;
    this.sites = sites;
    this.queue = new SampleQueue<>(capacity, System.nanoTime());
  }

  /** Makes an index by address, from which evicted samples are dropped. */
  NavigableMap<Long, NativeSample> newIndex() {
    NavigableMap<Long, NativeSample> index = new TreeMap<>();
    indexes.add(index);
    return index;
  }

  void add(NativeSample sample, @Nullable Owner owner) {
    sample.ownedBy(owner);
    queue.add(sample);
  }

  void freed(@Nullable NativeSample sample) {
    if (sample != null && queue.remove(sample) && sample.isDecoded()) {
      deaths.died(sample, sample.diedAt(clock.now()));
    }
  }

  void settle() {
    decode(clock.now() - SETTLE_MILLIS);
  }

  private void decode(long bornUntil) {
    queue.trim();
    queue.removeIf(sample -> sample.bornAt() <= bornUntil && !sample.decode(sites));
    indexes.forEach(index -> index.values().removeIf(NativeSample::isEvicted));
  }

  /** The live samples, all decoded. */
  List<NativeSample> live() {
    decode(Long.MAX_VALUE);
    return queue.samples();
  }

  double weightBornSince(long time) {
    return queue.weightBornSince(time);
  }

  List<Turnover> turnover(long now) {
    return deaths.snapshot(now);
  }

  int size() {
    return queue.size();
  }
}
