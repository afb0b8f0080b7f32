package dev.linger.agent.sampling;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.source.AllocationSource;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.common.Median;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The VM thread's way into this package. It runs the steps of sampling in order: the {@link Intake}
 * takes what a source finds, {@link HeapSamples} and the {@link LoaderSampler} follow the samples,
 * and the source is steered by the survivors.
 */
public final class Sampler {
  /** With fewer small survivors than this, their median weight says little. */
  private static final int FEWEST_FOR_MEDIAN = 32;

  private static final long LOADER_REVIEW_MILLIS = 500;

  /**
   * A large heap can go for minutes without a collection, and then only a search finds survivors.
   */
  private static final long UNOBSERVED_MILLIS = 5_000;

  /** So little that has not been examined changes no verdict. */
  private static final double NEGLIGIBLE_BYTES = 1 << 20;

  private final Clock clock;
  private final AllocationSource source;
  private final Intake intake;
  private final Sites sites;
  private final SampleLimits limits;
  private final HeapSamples heap;
  private final LoaderSampler loaders;
  private final DeathHistory deaths = new DeathHistory();
  private final RecentGarbage garbage;
  private long observations;
  private long lastObservation;
  private long nextLoaderReview;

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
    this.clock = clock;
    this.source = source;
    intake = new Intake(probes);
    source.connect(intake, clock);
    sites = new Sites(options.depth());
    limits = SampleLimits.of(options, HeapRoom.allowance());
    garbage = new RecentGarbage(options.garbage(), sites);
    loaders = new LoaderSampler(clock);
    heap = new HeapSamples(limits, sites, source, deaths, garbage, distributions);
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
    intake.drain(timeout, heap.nursery());
    loaders.admit(sites);
  }

  /**
   * Compacts if a collection has happened, and steers the sampling.
   *
   * @param collections how many the JVM has run so far
   * @param collection the latest, if it is new since the last call
   * @param metaspace gives the bytes of metaspace in use
   */
  public void maintain(long collections, @Nullable GcEvent collection, LongSupplier metaspace) {
    long now = clock.now();
    boolean collected = heap.poll(now, collections);
    if (collected) {
      observed(now);
    }
    if (collected || now >= nextLoaderReview) {
      nextLoaderReview = now + LOADER_REVIEW_MILLIS;
      loaders.compact(now, metaspace.getAsLong(), deaths);
    }
    if (collection != null) {
      intake.collected(collection.after(), collections);
      heap.limit(HeapRoom.isShort(collection.after()) ? limits.shrunk() : limits);
    }
    source.steer(now, collection, heap.survivors());
  }

  private void observed(long time) {
    observations++;
    lastObservation = time;
  }

  /** Lists the samples that a search should find. */
  public List<Tracked> targets() {
    heap.decodeAll();
    List<Tracked> targets = all();
    targets.removeIf(Tracked::isCollected);
    return targets;
  }

  private List<Tracked> all() {
    List<Tracked> all = new ArrayList<>(heap.survivors().samples());
    all.addAll(heap.nursery().samples());
    all.addAll(loaders.targets());
    return all;
  }

  /** Takes in what an inspection found. */
  public void learn(Reachability reachability, long metaspace) {
    long now = clock.now();
    source.searched();
    all().forEach(sample -> sample.judge(reachability));
    heap.afterSearch(now);
    loaders.compact(now, metaspace, deaths);
    if (reachability.complete() || reachability.collectedAt() >= 0) {
      observed(reachability.time());
    }
  }

  /**
   * The samples born until {@code time}, with the nursery's if {@code emitAll} and there is room.
   */
  public Snapshot snapshot(long time, boolean emitAll) {
    List<Sample> objects = heap.describeSurvivors(time);
    AllocationSource.Status status = source.status();
    long resolution = resolution(objects, status.resolution());
    if (emitAll) {
      objects.addAll(heap.describeNursery(time, capacity() - objects.size()));
    }
    return new Snapshot(
        objects,
        loaders.snapshot(time),
        garbage.snapshot(),
        deaths.snapshot(time),
        resolution,
        status);
  }

  /** What a small survivor typically weighs, or what the source can resolve if that is more. */
  private static long resolution(List<Sample> objects, double finest) {
    List<Long> small = new ArrayList<>();
    for (Sample sample : objects) {
      if (sample.weight() >= 2 * sample.size()) {
        small.add(sample.weight());
      }
    }
    return Math.round(Math.max(finest, small.size() < FEWEST_FOR_MEDIAN ? 0 : Median.of(small)));
  }

  /** The weight that may have been added since a time. Without a collection, anything may have. */
  public double weightBornSince(long time) {
    return loaders.weightBornSince(time)
        + heap.survivors().weightBornSince(time)
        + (lastObservation > Math.max(time, clock.now() - UNOBSERVED_MILLIS)
            ? heap.weightForSearchesSince(time)
            : heap.nursery().weightBornSince(time));
  }

  /**
   * The latest moment about which the samples can speak. What was allocated after it may be alive
   * or dead, and taking it for either could make a leak look level, or garbage look like a leak.
   */
  public long knownUntil(long lastSearch) {
    return heap.unexaminedReach(NEGLIGIBLE_BYTES, lastSearch).orElse(clock.now());
  }

  /** How often a collection or a search has told live samples from dead ones. */
  public long observations() {
    return observations;
  }

  public long survivingBytes() {
    return Math.round(heap.survivors().weight());
  }

  public int capacity() {
    return limits.survivors();
  }

  public int survivors() {
    return heap.survivors().size();
  }
}
