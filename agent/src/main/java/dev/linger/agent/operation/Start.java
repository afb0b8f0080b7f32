package dev.linger.agent.operation;

import dev.linger.Options;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.sampling.LoaderSampler;
import dev.linger.agent.source.AllocationSource;
import dev.linger.hook.HookNative;
import java.util.Optional;

/** Installs a profile, unless there is one, and gives the one that is installed. */
public record Start(Options options, EngineContext host, AllocationSource source)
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
    LoaderSampler loaders = profile.sampler().loaders();
    HookNative.connectClasses(host.hooks(), loaders.listener(), loaders.weakListener());
    source.enable(true);
    return profile;
  }
}
