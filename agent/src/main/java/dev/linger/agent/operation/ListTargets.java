package dev.linger.agent.operation;

import dev.linger.agent.sampling.Tracked;
import java.util.List;
import java.util.Optional;

/** Lists the samples that a root search should look for. Empty once the profile has stopped. */
public record ListTargets(Profile profile) implements Operation<List<Tracked>> {
  @Override
  public List<Tracked> run(Safepoint safepoint) {
    if (!safepoint.profile().equals(Optional.of(profile))) {
      return List.of();
    }
    profile.maintain();
    return profile.sampler().targets();
  }
}
