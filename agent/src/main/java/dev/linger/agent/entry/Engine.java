package dev.linger.agent.entry;

import dev.linger.Options;
import dev.linger.agent.dump.Dumper;
import dev.linger.agent.dump.inspection.Inspector;
import dev.linger.agent.dump.searches.Searcher;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.host.Log;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.Reserve;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.host.Worker;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.operation.Resume;
import dev.linger.agent.operation.Start;
import dev.linger.agent.operation.Stop;
import dev.linger.agent.operation.Suspend;
import dev.linger.agent.operation.VmThread;
import dev.linger.agent.recording.LiveRecordings;
import dev.linger.hook.Hook;
import dev.linger.hook.HookSink;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Decides whether the profiler runs: it starts, suspends, resumes and stops profiles. */
final class Engine implements HookSink {
  private final Log log;
  private final EngineContext host;
  private final Sources sources;
  private final Searcher searcher;
  private final Inspector inspector;
  private final RoomGauge room = new RoomGauge();
  private final Reserve reserve = new Reserve();
  private final Worker dumpThread = new Worker("Linger Dump", room, this::failed);
  private final Set<Path> ownFiles = ConcurrentHashMap.newKeySet();
  private final FirstFailure failure;
  private final DumpRequests dumps;
  private final ExitDump exitDump;
  private final PeriodicWork periodicWork;
  private final ReentrantLock lifecycle = new ReentrantLock();
  private volatile Options defaults;
  private volatile boolean unused;
  private volatile @Nullable ActiveProfile active;

  Engine(Instrumentation instrumentation, Hook.Control hooks, Options options, boolean attached) {
    ClassCatalog catalog = new ClassCatalog();
    defaults = options;
    unused = attached;
    log = new Log(options.log());
    failure = new FirstFailure(log);
    host =
        new EngineContext(
            instrumentation,
            hooks,
            new NativeLibrary(),
            catalog,
            new Once<>(JvmGauges::new),
            new Once<>(() -> new Worker("Linger Native", room, this::failed)),
            new VmThread(room, this::failed),
            room,
            log);
    sources = new Sources(host);
    searcher = new Searcher(host, sources.instrumenter());
    inspector = new Inspector(host, searcher, sources.instrumenter(), attached);
    LiveRecordings recordings = new LiveRecordings();
    exitDump = new ExitDump(host, searcher, dumpThread, recordings);
    dumps = new DumpRequests(() -> active, searcher, inspector, dumpThread, recordings, exitDump);
    periodicWork = new PeriodicWork(host, sources, searcher, dumpThread, dumps, reserve);
  }

  /** Installs the hooks. With {@code -javaagent} it also starts, unless the options say not to. */
  void launch(boolean attached) {
    sources.install(defaults, attached);
    if (!attached && defaults.start()) {
      start(defaults);
    }
    sources.installed();
  }

  DumpRequests dumps() {
    return dumps;
  }

  /** The options that the agent was loaded with, on which each start builds. */
  Options defaults() {
    return defaults;
  }

  Optional<Profile> profile() {
    return Optional.ofNullable(active).map(ActiveProfile::profile);
  }

  boolean start(Options changes) {
    lifecycle.lock();
    try {
      if (failure.cause() != null) {
        return false;
      }
      if (active != null) {
        return host.vmThread().execute(new Resume());
      }
      Options options = defaults.with(changes);
      unused = false;
      log.level(options.log());

      Profile profile = host.vmThread().execute(new Start(options, host, sources.open(options)));
      Dumper dumper = new Dumper(profile, host, inspector, ownFiles);
      active = new ActiveProfile(profile, dumper);
      periodicWork.start(profile, dumper);
      log.info("sampling; the recording goes to " + dumper.file());
      return true;
    } finally {
      lifecycle.unlock();
    }
  }

  boolean stop() {
    lifecycle.lock();
    try {
      active = null;
      dumpThread.stopRepeating();
      reserve.release();
      host.vmThread().execute(new Stop(host));
      searcher.hurry();
      return true;
    } finally {
      lifecycle.unlock();
    }
  }

  /** Whether it was attached, and has never sampled. */
  boolean isUnused() {
    return unused;
  }

  /** Drops the options that the agent was loaded with, so that they apply to no later start. */
  boolean forgetOptions() {
    defaults = Options.parse("");
    return true;
  }

  boolean suspend() {
    return host.vmThread().execute(new Suspend());
  }

  boolean resume() {
    return host.vmThread().execute(new Resume());
  }

  Optional<Path> file() {
    return Optional.ofNullable(active).map(current -> current.dumper().file());
  }

  /** The figures of {@code dev.linger.Summary}, or none when stopped. It waits for no thread. */
  Map<String, Object> summary() {
    ActiveProfile current = active;
    return current == null
        ? Map.of()
        : current.dumper().latestVerdict().toMap(host.gauges().get().profilerCpuMillis());
  }

  String status() {
    ActiveProfile current = active;
    return current == null
        ? StatusText.stopped(failure.cause())
        : StatusText.started(current, host.vmThread(), sources.instrumenter());
  }

  @Override
  public void exiting() {
    reserve.release();
    room.exiting();
    failure.report();
    ActiveProfile current = active;
    if (current != null) {
      exitDump.writeOnce(current);
    }
  }

  @Override
  public void outOfMemory(OutOfMemoryError error) {
    ActiveProfile current = active;
    if (current != null && !ProfilerThread.isCurrent()) {
      reserve.release();
      current.profile().outOfMemory().thrown(error);
    }
  }

  /** May be called from a hook, so it only turns the hooks off here. */
  @Override
  public void failed(Throwable cause) {
    if (failure.record(cause)) {
      active = null;
      host.hooks().connectNative(null);
      dumpThread.post(
          new Runnable() {
            @Override
            public void run() {
              failure.report();
              stop();
            }
          });
    }
  }
}
