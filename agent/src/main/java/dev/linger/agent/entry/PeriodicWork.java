package dev.linger.agent.entry;

import dev.linger.agent.dump.Dumper;
import dev.linger.agent.dump.searches.Searcher;
import dev.linger.agent.dump.warmup.JdkClasses;
import dev.linger.agent.dump.warmup.OwnClasses;
import dev.linger.agent.dump.warmup.WarmUp;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.Reserve;
import dev.linger.agent.host.Worker;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import java.util.List;

/** Schedules what the VM thread and the dump thread do for a profile without being asked. */
final class PeriodicWork {

  private final EngineContext host;
  private final Sources sources;
  private final Searcher searcher;

  private final Worker dumpThread;
  private final DumpRequests dumps;
  private final Reserve reserve;

  PeriodicWork(
      EngineContext host,
      Sources sources,
      Searcher searcher,
      Worker dumpThread,
      DumpRequests dumps,
      Reserve reserve) {
    this.host = host;
    this.sources = sources;
    this.searcher = searcher;

    this.dumpThread = dumpThread;
    this.dumps = dumps;
    this.reserve = reserve;
  }

  /**
   * Starts the periodic work of both threads, which waits for the warm-up while the heap is full.
   */
  void start(Profile profile, Dumper dumper) {
    WarmUp warmUp =
        new WarmUp(
            List.of(
                () -> prepare(profile, dumper),
                JdkClasses::initialise,
                OwnClasses::initialise,
                reserve::take),
            host.room());
    host.vmThread()
        .tick(
            dumper::pollGap,
            safepoint -> {
              if (warmUp.isSafe()) {
                safepoint.profile().ifPresent(Profile::maintain);
              }
              return true;
            });
    dumpThread.repeat(
        dumper::pollGap,
        () -> {
          if (warmUp.advance()) {
            dumper.poll();
          }
        });
    if (HeapRoom.canFillQuickly()) {
      dumpThread.call(warmUp::advance);
    } else {
      dumpThread.post(warmUp::advance);
    }
  }

  /** What need not hold up {@code main}. */
  private void prepare(Profile profile, Dumper dumper) {
    sources.addCompilerDirectives();
    dumper.prepare();
    searcher.prepare();
    try {
      if (!host.library().isLoaded()) {
        profile.probes().enable();
      }
    } catch (ReflectiveOperationException e) {
      host.log().warn("this JDK does not show local variables, so paths cannot start from them");
    }
    dumps.listenToJfr();
  }
}
