package dev.linger.agent.dump.searches;

import dev.linger.agent.chains.Query;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.chains.memory.SearchMemory;
import dev.linger.agent.chains.memory.SearchRoom;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.ListTargets;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs root searches in this JVM, with the fields and the memory that it has to offer, and ends
 * those that nobody waits for when someone needs the dump thread.
 */
public final class Searcher {
  private final EngineContext host;
  private final Instrumenter instrumenter;
  private volatile @Nullable RootSearch search;
  private volatile boolean mayHurry;
  private volatile boolean hurried;
  private boolean withLibrary;

  /**
   * The latest figures that the VM thread has read, each of which may be unknown.
   *
   * @param heapAfterCollection has garbage in it, and lacks what has been added since
   */
  public record Levels(long heapAfterCollection, long resident) {
    public static final Levels UNKNOWN = new Levels(Emission.UNKNOWN, Emission.UNKNOWN);

    public static Levels of(Profile profile) {
      return new Levels(profile.latest().heapAfterCollection(), profile.latest().resident());
    }

    long liveHeap() {
      long used = HeapRoom.used();
      return heapAfterCollection < 0 ? used : Math.min(used, heapAfterCollection);
    }
  }

  public Searcher(EngineContext host, Instrumenter instrumenter) {
    this.host = host;
    this.instrumenter = instrumenter;
  }

  /** Tests whether this JVM can be searched, and warns if it cannot. */
  public void prepare() {
    rootSearch();
  }

  private RootSearch rootSearch() {
    boolean loaded = host.library().isLoaded();
    if (!loaded) {
      instrumenter.catchUp();
    }
    RootSearch current = search;
    if (current == null || loaded != withLibrary) {
      boolean coloured = host.gauges().get().collectorNames().contains("ZGC");
      current =
          new RootSearch(
              host.instrumentation(),
              loaded ? null : host.catalog(),
              coloured,
              new SearchRoom(host.room(), host.gauges().get().oldGeneration()),
              host.log());
      withLibrary = loaded;
      search = current;
    }
    return current;
  }

  /** The samples that a search should find, on the heap and among the owners of native memory. */
  public List<Tracked> targets(Profile profile) {
    List<Tracked> targets = new ArrayList<>(host.vmThread().execute(new ListTargets(profile)));
    profile.tracker().ifPresent(tracker -> targets.addAll(tracker.targets()));
    return targets;
  }

  /** Runs the searches for one request. */
  public <T> T serve(Run.Trigger trigger, Supplier<T> searches) {
    mayHurry = trigger == Run.Trigger.WATCH || trigger == Run.Trigger.PERIODIC;
    hurried = false;
    try {
      return searches.get();
    } finally {
      RootSearch current = search;
      if (current != null) {
        current.endRequest();
      }
    }
  }

  /** Lets {@link #hurry} end the remaining searches of this request. */
  public void allowHurry() {
    mayHurry = true;
  }

  /** Ends a search that nobody asked for, if one is under way. Any thread may call this. */
  public void hurry() {
    if (mayHurry) {
      hurried = true;
    }
  }

  public boolean isHurried() {
    return hurried;
  }

  RootSearch.Result find(Query query, Duration time, Levels levels) {
    JvmGauges gauges = host.gauges().get();
    long limit = gauges.memoryLimit();
    long resident =
        limit < 0 || levels.resident() >= 0
            ? levels.resident()
            : gauges.resident(gauges.process().status());
    SearchMemory memory =
        new SearchMemory(
            Runtime.getRuntime().maxMemory(),
            HeapRoom.used(),
            levels.liveHeap(),
            limit < 0 ? Long.MAX_VALUE : limit - resident);
    return rootSearch().find(query, time, memory, this::isHurried);
  }

  /** What threads held at the last search, if they have ended since. Any thread may call this. */
  public List<LocalProbes.Root> localsOfEndedThreads() {
    RootSearch current = search;
    return current == null ? List.of() : current.localsOfEndedThreads();
  }
}
