package dev.linger.agent.entry;

import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.operation.Safepoint;
import dev.linger.agent.operation.VmThread;
import dev.linger.agent.sampling.Sampler;
import dev.linger.agent.source.AllocationSource;
import dev.linger.events.verdict.common.Units;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words the answer to the {@code status} command. */
final class StatusText {
  private StatusText() {}

  static String stopped(@Nullable Throwable failure) {
    return failure == null ? "stopped" : "stopped\nafter an internal error: " + failure;
  }

  static String started(ActiveProfile current, VmThread vmThread, Instrumenter instrumenter) {
    Profile profile = current.profile();
    return String.join(
        "\n",
        profile.isSuspended() ? "suspended" : "running",
        current.dumper().latestVerdict().text(),
        "sampled for: " + Units.duration(profile.clock().now()),
        "samples: " + vmThread.execute(StatusText::samples),
        "instrumented classes: " + instrumenter.coverage().instrumented(),
        "native tracking: "
            + profile
                .tracker()
                .map(tracker -> tracker.reason().map(reason -> "off: " + reason).orElse("on"))
                .orElse("off"),
        "file: " + current.dumper().file());
  }

  private static String samples(Safepoint safepoint) {
    Sampler sampler = safepoint.profile().map(Profile::sampler).orElse(null);
    if (sampler == null) {
      return "none";
    }
    AllocationSource.Status source = sampler.source().status();
    return String.join(
        "\n",
        sampler.survivors() + " of " + sampler.capacity(),
        "source: " + source.source().name().toLowerCase(Locale.ROOT),
        "quiet switches: " + source.switchedOff());
  }
}
