package dev.linger.agent.operation;

import dev.linger.Options;
import dev.linger.agent.host.AllocationMeter;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.host.ProcessGauges;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.offheap.Pools;
import dev.linger.agent.offheap.query.NativeQueries;
import dev.linger.agent.sampling.Distributions;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Sampler;
import dev.linger.agent.sampling.TimeSeries;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.OutOfMemoryWatch;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Pool;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything from one start to its stop. Other threads may use its options, clock, probes and
 * native tracker; the rest belongs to the VM thread.
 */
public final class Profile {
  private static final long GENERATION_MILLIS = 500;

  private final Options options;
  private final EngineContext host;
  private final Clock clock = new Clock();
  private final Distributions distributions = new Distributions();
  private final LocalProbes probes = new LocalProbes();
  private final TimeSeries<Generation> generations = new TimeSeries<>();
  private final TimeSeries<GcEvent> collections = new TimeSeries<>();
  private final Pools pools = new Pools();
  private final AllocationMeter allocated = new AllocationMeter();
  private final OutOfMemoryWatch outOfMemory;
  private final Sampler sampler;
  private final @Nullable NativeTracker tracker;
  private final @Nullable NativeQueries queries;
  private volatile Generation latest =
      new Generation(-GENERATION_MILLIS, 0, 0, -1, 0, -1, -1, -1, -1, -1, -1, -1);
  private volatile boolean suspended;
  private long poolsReadAt = -GENERATION_MILLIS;
  private ProcessGauges.Status process = ProcessGauges.Status.UNKNOWN;

  Profile(Options options, EngineContext host, AllocationSource source) {
    this.options = options;
    this.host = host;
    outOfMemory = new OutOfMemoryWatch(host.library().isLoaded(), host.room());
    sampler = new Sampler(options, source, probes, clock, distributions);
    tracker =
        options.nativeLevel() == Options.NativeLevel.OFF
            ? null
            : new NativeTracker(
                options, clock, Runtime.getRuntime().maxMemory() / 4, new NativeWiring(host));
    if (tracker != null) {
      tracker.hookLibraries(host.library());
    }
    queries = tracker == null ? null : new NativeQueries(tracker, host.gauges());
  }

  public Options options() {
    return options;
  }

  public Clock clock() {
    return clock;
  }

  public LocalProbes probes() {
    return probes;
  }

  public OutOfMemoryWatch outOfMemory() {
    return outOfMemory;
  }

  public Sampler sampler() {
    return sampler;
  }

  public Optional<NativeTracker> tracker() {
    return Optional.ofNullable(tracker);
  }

  public Optional<NativeQueries> queries() {
    return Optional.ofNullable(queries);
  }

  public boolean isSuspended() {
    return suspended;
  }

  /** The most recent point of the time series. */
  public Generation latest() {
    return latest;
  }

  Distributions distributions() {
    return distributions;
  }

  List<Generation> generations() {
    return generations.snapshot();
  }

  List<Pool> pools() {
    return pools.snapshot(host.gauges().get());
  }

  List<GcEvent> collections() {
    return collections.snapshot();
  }

  void suspend(boolean suspend) {
    if (suspend != suspended) {
      suspended = suspend;
      sampler.source().enable(!suspend);
      if (suspend) {
        clock.pause();
      } else {
        clock.resume();
      }
    }
  }

  /** Compacts after a collection, closes generations that are due, and steers the sampling. */
  public void maintain() {
    JvmGauges gauges = host.gauges().get();
    outOfMemory.poll(clock.now());
    GcEvent collection = gauges.pollCollection();
    sampler.maintain(gauges.collections(), collection, gauges::metaspace);
    if (collection != null) {
      collections.add(collection);
    }
    if (tracker != null) {
      if (collection != null) {
        tracker.collected(clock.now() - collection.duration());
      }
      tracker.unexplained(latest.unexplained());
      tracker.sync(gauges.loadedClasses());
    }
    if (collection != null || clock.now() - latest.time() >= GENERATION_MILLIS) {
      closeGeneration(clock.now(), collection);
    }
  }

  void closeGeneration(long time, @Nullable GcEvent collection) {
    JvmGauges gauges = host.gauges().get();
    NativeTracker.Gauges offHeap = tracker == null ? NativeTracker.Gauges.NONE : tracker.gauges();
    boolean tracked = tracker != null && tracker.reason().isEmpty();
    // Collections can come many times a second.
    boolean due = collection == null || time - poolsReadAt >= GENERATION_MILLIS;
    if (due) {
      process = gauges.process().status();
    }
    long resident = gauges.resident(process);
    latest =
        new Generation(
            Math.max(time, latest.time()),
            gauges.collections(),
            sampler.observations(),
            collection == null ? latest.heapAfterCollection() : collection.after(),
            collection == null
                ? latest.sampledHeap()
                : sampler.survivingBytes() + offHeap.footprint(),
            gauges.metaspace(),
            gauges.hostClasses(),
            tracked ? offHeap.inMemory() : Emission.UNKNOWN,
            resident,
            resident < 0
                ? Emission.UNKNOWN
                : Math.max(
                    0,
                    resident
                        - gauges.residentHeap()
                        - gauges.committedPools()
                        - offHeap.inMemory()),
            allocated.read(HeapRoom.used(), collection, gauges.profilerAllocatedBytes()),
            gauges.committedMetaspace());
    generations.add(latest);
    if (due) {
      poolsReadAt = time;
      pools.read(latest, gauges, offHeap, sampler.loaders().metaspace(), process.threads());
    }
  }
}
