package dev.linger.agent.entry;

import dev.linger.Options;
import dev.linger.agent.dump.inspection.Inspector;
import dev.linger.agent.dump.searches.ObjectTracer;
import dev.linger.agent.dump.searches.Request;
import dev.linger.agent.dump.searches.Searcher;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.Worker;
import dev.linger.agent.recording.LiveRecordings;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.heap.walk.Questions;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes requests from the API and from JFR to the dump thread, while the caller waits. */
final class DumpRequests {
  /** JFR is blocked while its chunk ends, so the search then is a short one. */
  private static final Duration CHUNK_END_CUTOFF = Duration.ofSeconds(1);

  private static final Duration CHUNK_END_PATIENCE = Duration.ofSeconds(5);

  private final Supplier<@Nullable ActiveProfile> active;
  private final Searcher searcher;
  private final Inspector inspector;
  private final Worker dumpThread;
  private final LiveRecordings recordings;
  private final ExitDump exitDump;
  private boolean listening;

  DumpRequests(
      Supplier<@Nullable ActiveProfile> active,
      Searcher searcher,
      Inspector inspector,
      Worker dumpThread,
      LiveRecordings recordings,
      ExitDump exitDump) {
    this.active = active;
    this.searcher = searcher;
    this.inspector = inspector;
    this.dumpThread = dumpThread;
    this.recordings = recordings;
    this.exitDump = exitDump;
  }

  /** Writes a recording. The changes to the options apply to this one only. */
  boolean dump(Path file, Options changes, Questions questions) {
    ActiveProfile current = active.get();
    if (current == null) {
      return false;
    }
    Options options = current.profile().options().with(changes);
    List<LocalProbes.Root> locals = callersLocals(current);
    return dumpThread.call(() -> current.dumper().dump(file, options, questions, locals));
  }

  /** Writes a recording with the heap's holders, whether or not anything is being sampled. */
  boolean heap(Path file, Options defaults, Options changes, Questions questions) {
    return dump(file, changes, questions)
        || dumpThread.call(
            () -> {
              inspector.writeHolders(file, defaults.with(changes), questions);
              return true;
            });
  }

  boolean emit(Duration cutoff, boolean emitAll) {
    ActiveProfile current = active.get();
    if (current != null && !current.profile().isSuspended() && recordings.isRecording()) {
      Duration budget =
          Collections.max(
              List.of(Duration.ZERO, Collections.min(List.of(cutoff, Duration.ofDays(365)))));
      Request request =
          Request.withoutCollection(budget, emitAll).withLocals(callersLocals(current));
      dumpThread.call(() -> current.dumper().emit(request)).ifPresent(recordings::commit);
    }
    return true;
  }

  List<List<String>> trace(Reference<?> reference) {
    ActiveProfile current = active.get();
    if (current == null) {
      return List.of();
    }
    List<LocalProbes.Root> locals = callersLocals(current);
    return dumpThread.call(
        () -> new ObjectTracer(searcher).trace(current.profile(), reference, locals));
  }

  /** Makes way for a search that the caller waits for. Its locals cannot change meanwhile. */
  private List<LocalProbes.Root> callersLocals(ActiveProfile current) {
    searcher.hurry();
    return current.profile().probes().ofCurrentThread();
  }

  /** From now on, adds an emission to each chunk of other recordings. For the dump thread. */
  void listenToJfr() {
    if (!listening) {
      listening = true;
      // Not on the dump thread: JFR holds its lock while it waits for that one.
      new ProfilerThread("Linger JFR Setup", () -> recordings.listen(this::atChunkEnd)).start();
    }
  }

  private void atChunkEnd() {
    ActiveProfile current = active.get();
    if (current != null && !current.profile().isSuspended() && !exitDump.hasBegun()) {
      searcher.hurry();
      Duration cutoff =
          Collections.min(List.of(CHUNK_END_CUTOFF, current.profile().options().cutoff()));
      dumpThread
          .call(
              () -> current.dumper().emit(Request.withoutCollection(cutoff, false)),
              CHUNK_END_PATIENCE)
          .flatMap(contents -> contents)
          .ifPresent(recordings::commit);
    }
  }
}
