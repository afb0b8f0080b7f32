package dev.linger.agent.sampling;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.sampling.Distributions.Measure;
import dev.linger.agent.source.AllocationSource;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows heap samples from birth to death, on the VM thread. New ones wait in a nursery until a
 * collection or a search has seen them, so garbage never competes with survivors for the queue.
 */
public final class Sampler {
  /** The heap that a place in the queue takes, with one in the nursery and their share of names. */
  private static final int BYTES_PER_PLACE = 2048;

  /** While the host's heap is nearly full, the queue and the nursery shrink by this factor. */
  private static final int GIVE_WAY = 4;

  /** With fewer small survivors than this, their median weight says little. */
  private static final int FEWEST_FOR_MEDIAN = 32;

  /** An undecoded stack pins class loaders, but most samples die before they are this old. */
  private static final long DECODE_AFTER = 1_000;

  /** How many samples of each collection's garbage are decoded for the history. */
  private static final int GARBAGE_PER_COMPACTION = 8;

  private static final long REVIEW_MILLIS = 500;

  private final Options options;
  private final Clock clock;

  private final Distributions distributions;
  private final AllocationSource source;
  private final Intake intake;

  private final LoaderSampler loaders;
  private final Sites sites;
  private final int capacity;
  private final int nurseryCapacity;
  private final SampleQueue nursery;
  private final SampleQueue queue;
  private final GcWitness gcWitness = new GcWitness();

  private final DeathHistory deaths = new DeathHistory();
  private final Deque<Sample> garbage = new ArrayDeque<>();
  private long collections;
  private long observations;
  private long lastObservation;

  private long nextReview;
  private long oldSeenAt = -1;

  /** The sampler's part of an emission. */
  public record Snapshot(
      List<Sample> objects,
      List<Sample> loaders,
      List<Sample> garbage,
      List<Turnover> turnover,
      long resolution,
      AllocationSource.Status source) {}

  public Sampler(
      Options options,
      AllocationSource source,
      LocalProbes probes,
      Clock clock,
      Distributions distributions) {
    this.options = options;
    this.clock = clock;
    this.source = source;
    this.distributions = distributions;
    intake = new Intake(probes);
    source.connect(intake, clock);
    sites = new Sites(options.depth());
    int affordable = (int) (HeapRoom.allowance() / BYTES_PER_PLACE);
    capacity =
        options.isSamplesGiven() ? options.samples() : Math.min(options.samples(), affordable);
    nurseryCapacity = Math.max(affordable, capacity);
    nursery = new SampleQueue(nurseryCapacity, System.nanoTime());
    queue = new SampleQueue(capacity, System.nanoTime());
    loaders = new LoaderSampler(clock);
    gcWitness.poll(0, 0);
  }

  public AllocationSource source() {
    return source;
  }

  public LoaderSampler loaders() {
    return loaders;
  }

  public void close() {
    source.close();
  }

  /** Brings the threads inside the slow path to a safepoint, and takes their samples. */
  public void drain(Duration timeout) {
    source.flush();
    intake.drain(timeout, nursery::add);
    loaders.admit(sites);
  }

  /** Compacts if a collection has happened, and steers the sampling. */
  public void maintain(JvmGauges gauges, @Nullable GcEvent collection) {
    long now = clock.now();
    collections = gauges.collections();
    boolean seen = gcWitness.poll(now, collections);
    if (seen) {
      long start = System.nanoTime();
      observed(now);
      compact(now);
      distributions.record(Measure.COMPACTION, (System.nanoTime() - start) / 1000);
    }
    nursery.trim();
    if (seen || now >= nextReview) {
      nextReview = now + REVIEW_MILLIS;
      loaders.compact(now, gauges.metaspace(), deaths);
    }
    nursery.removeIf(sample -> now - sample.bornAt >= DECODE_AFTER && !sample.decode(sites));
    if (collection != null) {
      intake.collected(collection.after(), collections);
      resize(HeapRoom.isShort(collection.after()) ? GIVE_WAY : 1);
    }
    source.steer(now, collection, queue.samples());
  }

  /** Eviction preserves weight, so a smaller queue only makes the estimates coarser. */
  private void resize(int divisor) {
    queue.capacity(Math.max(1, capacity / divisor));
    nursery.capacity(nurseryCapacity / divisor);
    queue.trim();
    nursery.trim();
  }

  private void observed(long now) {
    observations++;
    lastObservation = now;
  }

  private void compact(long now) {
    boolean marked = gcWitness.oldSeenAt() > oldSeenAt;
    oldSeenAt = gcWitness.oldSeenAt();
    queue.removeIf(
        sample -> {
          if (sample.isCollected()) {
            deaths.died(sample, sample.deathTime(now));
            recordDeath(sample, now, true);
            return true;
          }
          if (marked && sample.bornAt < gcWitness.oldSeen()) {
            sample.survived(oldSeenAt);
          }
          return false;
        });
    int[] keep = {Math.max(GARBAGE_PER_COMPACTION, options.garbage() - garbage.size())};
    nursery.removeIf(
        sample -> {
          // In this order, a collection between the two questions cannot pass garbage as a
          // survivor.
          boolean seen = gcWitness.haveSeen(sample);
          if (sample.isCollected()) {
            source.diedYoung(sample.origin);
            recordDeath(sample, now, keep[0]-- > 0);
            return true;
          }
          if (!seen) {
            return false;
          }
          sample.aliveAt = Math.max(sample.aliveAt, sample.isMissed() ? 0 : gcWitness.youngSeen());
          admit(sample, now);
          return true;
        });
    queue.trim();
  }

  private void admit(Tracked sample, long now) {
    sample.sentinel = null;
    if (sample.decode(sites)) {
      distributions.record(Measure.SIZE, sample.size);
      source.survived(sample.origin, now);
      queue.add(sample);
    }
  }

  private void recordDeath(Tracked sample, long now, boolean remember) {
    distributions.record(Measure.LIFETIME, sample.deathTime(now) - sample.bornAt);
    if (remember && options.garbage() > 0 && sample.decode(sites)) {
      if (garbage.size() == options.garbage()) {
        garbage.remove();
      }
      // The collection that freed it is not one that it survived.
      garbage.add(sample.toSample(Sample.Liveness.DEAD, now, collections - 1, 1, false));
    }
  }

  /** Decodes every stack, so that no sample pins a class, and lists what a search should find. */
  public List<Tracked> targets() {
    nursery.trim();
    nursery.removeIf(sample -> !sample.isCollected() && !sample.decode(sites));
    List<Tracked> targets = all();
    targets.removeIf(Tracked::isCollected);
    return targets;
  }

  private List<Tracked> all() {
    List<Tracked> all = new ArrayList<>(queue.samples());
    all.addAll(nursery.samples());
    all.addAll(loaders.targets());
    return all;
  }

  /** Takes in what a search found. A sample that it reached needs no collection to count. */
  public void learn(Reachability reachability, long metaspace) {
    long now = clock.now();
    source.searched();
    all().forEach(sample -> sample.judge(reachability));
    nursery.removeIf(
        sample -> {
          boolean proven = sample.isProven();
          if (proven) {
            admit(sample, now);
          }
          return proven;
        });
    if (reachability.complete() || reachability.collectedAt() >= 0) {
      observed(reachability.time());
    }
    compact(now);
    loaders.compact(now, metaspace, deaths);
  }

  /**
   * The samples born until {@code time}, with the nursery's if {@code emitAll} and there is room.
   */
  public Snapshot snapshot(long time, boolean emitAll) {
    List<Sample> objects = new ArrayList<>();
    for (Tracked sample : queue.samples()) {
      if (sample.bornAt <= time) {
        objects.add(
            sample.toSample(
                sample.liveness(), time, collections, 1, source.missedSome(sample.origin)));
      }
    }
    AllocationSource.Status status = source.status();
    long resolution = resolution(objects, status.resolution());
    for (Tracked sample : emitAll ? nursery.samples() : List.<Tracked>of()) {
      if (objects.size() < capacity && !sample.isCollected() && sample.decode(sites)) {
        objects.add(sample.toSample(Sample.Liveness.FRESH, time, collections, 1, false));
      }
    }
    return new Snapshot(
        objects,
        loaders.snapshot(time),
        List.copyOf(garbage),
        deaths.snapshot(time),
        resolution,
        status);
  }

  /** What a small survivor typically weighs, or what the source can resolve if that is more. */
  private static long resolution(List<Sample> objects, double finest) {
    long[] weights = new long[objects.size()];
    int small = 0;
    for (Sample sample : objects) {
      if (sample.weight() >= 2 * sample.size()) {
        weights[small++] = sample.weight();
      }
    }
    Arrays.sort(weights, 0, small);

    return Math.max(Math.round(finest), small < FEWEST_FOR_MEDIAN ? 0 : weights[small / 2]);
  }

  /** The weight that may have been added since a time. Without a collection, anything may have. */
  public double weightBornSince(long time) {
    return loaders.weightBornSince(time)
        + queue.weightBornSince(time)
        + (lastObservation > time ? 0 : nursery.weightBornSince(time));
  }

  public long observations() {
    return observations;
  }

  public long survivingBytes() {
    return Math.round(queue.weight());
  }

  public int capacity() {
    return capacity;
  }

  public int survivors() {
    return queue.size();
  }
}
