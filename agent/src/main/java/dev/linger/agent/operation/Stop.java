package dev.linger.agent.operation;

import dev.linger.hook.HookNative;
import java.util.Optional;

/** Removes the profile, which frees all its samples. Tells whether there was one. */
public record Stop(EngineContext host) implements Operation<Boolean> {
  @Override
  public Boolean run(Safepoint safepoint) {
    Optional<Profile> running = safepoint.profile();
    HookNative.connectClasses(host.hooks(), null, null);
    host.vmThread().stopTicking();
    safepoint.install(null);
    running
        .flatMap(Profile::tracker)
        .ifPresent(tracker -> tracker.shutDown("Linger is stopped", true));
    running.ifPresent(profile -> profile.sampler().close());
    running.ifPresent(profile -> profile.outOfMemory().close());
    return running.isPresent();
  }
}
