package dev.linger.agent.entry;

import dev.linger.agent.dump.searches.Searcher;
import dev.linger.agent.host.Worker;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.recording.LiveRecordings;
import dev.linger.agent.sampling.LocalProbes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Holds up the JVM's exit, for a limited time, while the last recording is written. */
final class ExitDump {
  /** Exit waits for the cutoff, but a tiny one must not cost the recording itself. */
  private static final Duration LEAST_EXIT_PATIENCE = Duration.ofSeconds(4);

  private final EngineContext host;
  private final Searcher searcher;
  private final Worker dumpThread;
  private final LiveRecordings recordings;
  private final AtomicBoolean begun = new AtomicBoolean();

  ExitDump(EngineContext host, Searcher searcher, Worker dumpThread, LiveRecordings recordings) {
    this.host = host;
    this.searcher = searcher;
    this.dumpThread = dumpThread;
    this.recordings = recordings;
  }

  boolean hasBegun() {
    return begun.get();
  }

  /** Runs on the thread that ends the JVM. Only the first call writes. */
  void writeOnce(ActiveProfile current) {
    if (begun.getAndSet(true)) {
      return;
    }
    Profile profile = current.profile();
    Duration cutoff = profile.options().cutoff();
    Duration patience = Collections.max(List.of(cutoff, LEAST_EXIT_PATIENCE));
    long deadline = System.nanoTime() + patience.toNanos();
    // Taken at once, before a collection can clear what main was holding a moment ago.
    long now = profile.clock().now();
    List<LocalProbes.Root> locals = new ArrayList<>(searcher.localsOfEndedThreads());
    if (!host.library().isLoaded()) {
      locals.addAll(profile.probes().ofCurrentThread());
      locals.addAll(profile.probes().lastRoots(now));
    }
    searcher.hurry();
    Supplier<Boolean> lastDump =
        () -> {
          current
              .dumper()
              .exit(now, locals, deadline)
              .filter(contents -> recordings.isRecording())
              .ifPresent(recordings::commit);
          return true;
        };
    try {
      if (dumpThread.call(lastDump, patience).isEmpty()) {
        host.log().warn("the recording at exit was not finished within the cutoff");
      }
    } catch (RuntimeException | Error e) {
      host.log().warn("no recording at exit: " + e);
      host.log().debug(e);
    }
  }
}
