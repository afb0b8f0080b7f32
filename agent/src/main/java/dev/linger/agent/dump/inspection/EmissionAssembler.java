package dev.linger.agent.dump.inspection;

import dev.linger.Options;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.dump.history.HolderLog;
import dev.linger.agent.dump.searches.Request;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.host.OwnPackages;
import dev.linger.agent.host.SplitMix;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.offheap.Pools;
import dev.linger.agent.operation.Emit;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Sampler;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.Turnover;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Puts together what the sampler, the native tracker and a search know into one emission. */
final class EmissionAssembler {
  private final EngineContext host;
  private final Instrumenter instrumenter;
  private final boolean attached;
  private final String jvmId =
      new UUID(
              SplitMix.mix(System.nanoTime()),
              SplitMix.mix(System.currentTimeMillis()) ^ ProcessHandle.current().pid())
          .toString();
  private long emissions;
  private List<String> packages = List.of();

  EmissionAssembler(EngineContext host, Instrumenter instrumenter, boolean attached) {
    this.host = host;
    this.instrumenter = instrumenter;
    this.attached = attached;
  }

  RecordingWriter.Contents assemble(
      Profile profile,
      Request request,
      Reachability reachability,
      RootSearch.Result found,
      Emit.Snapshot snapshot,
      Inspector.Earlier earlier) {
    JvmGauges gauges = host.gauges().get();
    NativeTracker.Snapshot offHeap =
        profile
            .tracker()
            .map(tracker -> tracker.snapshot(reachability))
            .orElse(NativeTracker.Snapshot.EMPTY);
    Instrumenter.Coverage coverage = instrumenter.coverage();
    Sampler.Snapshot heap = snapshot.heap();
    // Finding them goes through all classes.
    if (request.trigger() != Run.Trigger.CHECKPOINT || packages.isEmpty()) {
      packages = OwnPackages.of(profile.options(), host.instrumentation());
    }
    Run run =
        new Run(
            jvm(gauges),
            request.trigger(),
            reachability.time(),
            new Run.Timeline(
                profile.clock().startedAt(),
                profile.clock().resumptions(),
                profile.options().warmup().map(Duration::toMillis).orElse(Emission.UNKNOWN)),
            limits(gauges),
            new Run.Sampling(
                heap.source().source(),
                heap.source().reason(),
                profile.sampler().capacity(),
                heap.resolution(),
                coverage.instrumented(),
                coverage.failed(),
                heap.source().switchedOff()),
            summary(found),
            gauges.profilerCpuMillis(),
            BlindSpots.of(profile, coverage, found.outcome(), heap.source(), attached),
            packages);
    List<Turnover> turnover = new ArrayList<>(heap.turnover());
    turnover.addAll(offHeap.turnover());
    Emission emission =
        new Emission(
            run,
            heap.objects(),
            heap.loaders(),
            offHeap.blocks(),
            heap.garbage(),
            turnover,
            snapshot.generations(),
            offHeap.totals(),
            snapshot.distributions(),
            earlier.findings(),
            found.sums().holders(),
            snapshot.pools(),
            earlier.log().totals(),
            earlier.log().histories(),
            List.of(),
            snapshot.outOfMemory(),
            earlier.costs(),
            found.sums().explanations());
    return new RecordingWriter.Contents(
        emission, nextId(), snapshot.collections(), profile.options().depth());
  }

  /** An emission with nothing but what one search found. */
  RecordingWriter.Contents assembleUnsampled(
      Options options, RootSearch.Result found, HolderLog log) {
    JvmGauges gauges = host.gauges().get();
    Run run =
        new Run(
            jvm(gauges),
            Run.Trigger.REQUEST,
            /* elapsed= */ 0,
            Run.Timeline.from(System.currentTimeMillis()),
            limits(gauges),
            Run.Sampling.none(
                host.library().isLoaded() ? Run.Source.JVM : Run.Source.BYTECODE,
                host.library().problem().orElse("")),
            summary(found),
            gauges.profilerCpuMillis(),
            List.of("Nothing was sampled, so this shows what holds the heap and not what grows."),
            OwnPackages.of(options, host.instrumentation()));
    Emission emission =
        Emission.ofSearch(
            run,
            found.sums().holders(),
            Pools.readOnce(gauges),
            log.totals(),
            log.histories(),
            found.sums().explanations());
    return new RecordingWriter.Contents(emission, nextId(), List.of(), options.depth());
  }

  private long nextId() {
    return SplitMix.mix(jvmId.hashCode() * 0x1_0000_0000L + ++emissions) >>> 11;
  }

  private Run.Jvm jvm(JvmGauges gauges) {
    return new Run.Jvm(
        jvmId,
        ProcessHandle.current().pid(),
        System.getProperty("java.vm.name") + " " + System.getProperty("java.runtime.version"),
        gauges.collectorNames(),
        gauges.startTime());
  }

  private static Run.MemoryLimits limits(JvmGauges gauges) {
    return new Run.MemoryLimits(
        Runtime.getRuntime().maxMemory(),
        gauges.maxMetaspace(),
        gauges.maxDirectMemory(),
        gauges.memoryLimit());
  }

  private static Run.SearchSummary summary(RootSearch.Result found) {
    return new Run.SearchSummary(found.outcome(), found.nanos() / 1_000_000, found.scanned());
  }
}
