package dev.linger.agent.operation;

import dev.linger.agent.host.GcEvent;
import dev.linger.agent.sampling.Distributions;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Sampler;
import dev.linger.events.Distribution;
import dev.linger.events.Generation;
import dev.linger.events.OutOfMemory;
import dev.linger.events.Pool;
import java.util.List;
import java.util.Optional;

/**
 * Takes an immutable snapshot that takes in what a search found. Empty once the profile has
 * stopped.
 */
public record Emit(
    Profile profile,
    EngineContext host,
    Reachability reachability,
    long searchNanos,
    boolean emitAll)
    implements Operation<Optional<Emit.Snapshot>> {

  /** What the VM thread knew. */
  public record Snapshot(
      Sampler.Snapshot heap,
      List<Generation> generations,
      List<GcEvent> collections,
      List<Distribution> distributions,
      List<Pool> pools,
      List<OutOfMemory> outOfMemory) {}

  @Override
  public Optional<Snapshot> run(Safepoint safepoint) {
    if (!safepoint.profile().equals(Optional.of(profile))) {
      return Optional.empty();
    }
    Sampler sampler = profile.sampler();
    sampler.learn(reachability, host.gauges().get().metaspace());
    profile.closeGeneration(reachability.time(), null);
    if (searchNanos > 0) {
      profile.distributions().record(Distributions.Measure.SEARCH, searchNanos / 1000);
    }
    profile.outOfMemory().poll(reachability.time());
    Optional<OutOfMemory> error = profile.outOfMemory().latest();
    return Optional.of(
        new Snapshot(
            sampler.snapshot(reachability.time(), emitAll),
            profile.generations(),
            profile.collections(),
            profile.distributions().snapshot(),
            profile.pools(),
            error.isEmpty() ? List.of() : List.of(error.get())));
  }
}
