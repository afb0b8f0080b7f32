package dev.linger.agent.operation;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The only way to the installed profile. It is open while an operation runs, and at no other time.
 */
public final class Safepoint {
  private static final Duration TIMEOUT = Duration.ofMillis(50);

  private @Nullable Thread owner;
  private @Nullable Profile profile;

  <T> T during(Operation<T> operation) {
    Thread outer = owner;
    owner = Thread.currentThread();
    try {
      if (profile != null) {
        profile.sampler().drain(TIMEOUT);
      }
      return operation.run(this);
    } finally {
      owner = outer;
    }
  }

  public Optional<Profile> profile() {
    check();
    return Optional.ofNullable(profile);
  }

  void install(@Nullable Profile next) {
    check();
    profile = next;
  }

  private void check() {
    if (owner != Thread.currentThread()) {
      throw new AssertionError("the sampler is touched only at a safepoint");
    }
  }
}
