package dev.linger.agent.dump;

import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.operation.Emit;
import dev.linger.agent.operation.Host;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.RecordingWriter;
import dev.linger.agent.sampling.Census;
import dev.linger.agent.sampling.Dice;
import dev.linger.agent.sampling.Sampler;
import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.Turnover;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Puts together what the sampler, the native tracker and a search know into one emission. */
final class EmissionAssembler {
  private final Host host;
  private final Instrumenter instrumenter;
  private final boolean attached;
  private final String jvmId =
      new UUID(
              Dice.mix(System.nanoTime()),
              Dice.mix(System.currentTimeMillis()) ^ ProcessHandle.current().pid())
          .toString();
  private long emissions;

  EmissionAssembler(Host host, Instrumenter instrumenter, boolean attached) {
    this.host = host;
    this.instrumenter = instrumenter;
    this.attached = attached;
  }

  RecordingWriter.Contents assemble(
      Profile profile,
      Request request,
      Census census,
      RootSearch.Result found,
      Emit.Snapshot snapshot,
      List<Suspect> findings) {
    JvmGauges gauges = host.gauges().get();
    NativeTracker.Snapshot offHeap =
        profile
            .tracker()
            .map(tracker -> tracker.snapshot(census))
            .orElse(NativeTracker.Snapshot.EMPTY);
    Instrumenter.Coverage coverage = instrumenter.coverage();
    Sampler.Snapshot heap = snapshot.heap();
    Run run =
        new Run(
            jvmId,
            ProcessHandle.current().pid(),
            System.getProperty("java.vm.name") + " " + Runtime.version(),
            gauges.collectorNames(),
            gauges.startTime(),
            profile.clock().startedAt(),
            census.time(),
            request.trigger(),
            Runtime.getRuntime().maxMemory(),
            gauges.maxMetaspace(),
            gauges.maxDirectMemory(),
            gauges.memoryLimit(),
            profile.options().samples(),
            heap.resolution(),
            coverage.instrumented(),
            coverage.failed(),
            heap.source().switchedOff(),
            found.outcome(),
            found.nanos() / 1_000_000,
            found.scanned(),
            gauges.profilerCpuMillis(),
            BlindSpots.of(profile, coverage, found.outcome(), heap.source(), attached),
            heap.source().source(),
            heap.source().reason(),
            profile.options().packages(),
            List.of());
    List<Turnover> turnover =
        Stream.concat(heap.turnover().stream(), offHeap.turnover().stream()).toList();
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
            findings);
    long id = Dice.mix(jvmId.hashCode() * 0x1_0000_0000L + ++emissions) >>> 11;
    return new RecordingWriter.Contents(
        emission, id, snapshot.collections(), profile.options().depth());
  }
}
