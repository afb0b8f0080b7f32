package dev.linger.agent.operation;

import dev.linger.Options;
import dev.linger.agent.offheap.NativeTracker;
import java.util.Optional;

/** Installs a profile, unless there is one, and gives the one that is installed. */
public record Start(Options options, Host host) implements Operation<Profile> {
  @Override
  public Profile run(Safepoint safepoint) {
    Optional<Profile> running = safepoint.profile();
    if (running.isPresent()) {
      return running.get();
    }
    Profile profile = new Profile(options, host);
    safepoint.install(profile);
    host.hooks().connectNative(profile.tracker().map(NativeTracker::intake).orElse(null));
    host.hooks().sample(true);
    return profile;
  }
}
