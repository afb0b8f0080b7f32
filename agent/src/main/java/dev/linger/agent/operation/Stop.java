package dev.linger.agent.operation;

import java.util.Optional;

/** Removes the profile, which frees all its samples. Tells whether there was one. */
public record Stop(Host host) implements Operation<Boolean> {
  @Override
  public Boolean run(Safepoint safepoint) {
    Optional<Profile> running = safepoint.profile();

    host.vmThread().stopTicking();
    safepoint.install(null);
    running
        .flatMap(Profile::tracker)
        .ifPresent(tracker -> tracker.shutDown("Linger is stopped", true));
    running.ifPresent(profile -> profile.sampler().close());
    return running.isPresent();
  }
}
