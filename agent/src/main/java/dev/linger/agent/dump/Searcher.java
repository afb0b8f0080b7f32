package dev.linger.agent.dump;

import dev.linger.agent.chains.Query;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.chains.SearchMemory;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Emission;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs searches in this JVM, with the fields and the memory that it has to offer. */
final class Searcher {
  private final EngineContext host;
  private final Instrumenter instrumenter;
  private volatile @Nullable RootSearch search;
  private boolean withLibrary;

  /**
   * The latest figures that the VM thread has read, each of which may be unknown.
   *
   * @param heapAfterCollection has garbage in it, and lacks what has been added since
   */
  record Levels(long heapAfterCollection, long resident) {
    static final Levels UNKNOWN = new Levels(Emission.UNKNOWN, Emission.UNKNOWN);

    long liveHeap() {
      long used = JvmGauges.heapUsed();
      return heapAfterCollection < 0 ? used : Math.min(used, heapAfterCollection);
    }
  }

  Searcher(EngineContext host, Instrumenter instrumenter) {
    this.host = host;
    this.instrumenter = instrumenter;
  }

  /** Tests what this JVM lets a search read, unless that has been done. */
  RootSearch prepare() {
    boolean loaded = host.library().isLoaded();
    if (!loaded) {
      instrumenter.catchUp();
    }
    RootSearch current = search;
    if (current == null || loaded != withLibrary) {
      boolean coloured = host.gauges().get().collectorNames().contains("ZGC");
      current =
          new RootSearch(
              host.instrumentation(), loaded ? null : host.catalog(), coloured, host.log());
      withLibrary = loaded;
      search = current;
    }
    return current;
  }

  RootSearch.Result find(Query query, Duration time, Levels levels, BooleanSupplier hurried) {
    long limit = host.gauges().get().memoryLimit();
    long resident =
        limit < 0 || levels.resident() >= 0
            ? levels.resident()
            : host.gauges().get().process().status().memory();
    SearchMemory memory =
        new SearchMemory(
            Runtime.getRuntime().maxMemory(),
            JvmGauges.heapUsed(),
            levels.liveHeap(),
            limit < 0 ? Long.MAX_VALUE : limit - resident);
    return prepare().find(query, time, memory, hurried);
  }

  /** Any thread may call this. */
  List<LocalProbes.Root> localsOfEndedThreads() {
    RootSearch current = search;
    return current == null ? List.of() : current.localsOfEndedThreads();
  }
}
