package dev.linger.agent.operation;

import dev.linger.Options;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.source.AllocationSource;
import java.util.Optional;

/** Installs a profile, unless there is one, and gives the one that is installed. */
public record Start(Options options, Host host, AllocationSource source)
    implements Operation<Profile> {
  @Override
  public Profile run(Safepoint safepoint) {
    Optional<Profile> running = safepoint.profile();
    if (running.isPresent()) {
      return running.get();
    }
    Profile profile = new Profile(options, host, source);
    safepoint.install(profile);
    host.hooks().connectNative(profile.tracker().map(NativeTracker::intake).orElse(null));
    source.enable(true);
    return profile;
  }
}
