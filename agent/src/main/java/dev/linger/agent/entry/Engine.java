package dev.linger.agent.entry;

import dev.linger.Options;
import dev.linger.agent.dump.Dumper;
import dev.linger.agent.dump.Inspector;
import dev.linger.agent.dump.Request;
import dev.linger.agent.dump.TrialDump;
import dev.linger.agent.dump.WarmUp;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.host.Log;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.Worker;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.instrument.Instrumenter;
import dev.linger.agent.operation.EngineContext;
import dev.linger.agent.operation.Profile;
import dev.linger.agent.operation.Resume;
import dev.linger.agent.operation.Start;
import dev.linger.agent.operation.Stop;
import dev.linger.agent.operation.Suspend;
import dev.linger.agent.operation.VmThread;
import dev.linger.agent.recording.LiveRecordings;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.verdict.Units;
import dev.linger.hook.Hook;
import dev.linger.hook.HookSink;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The profiler's life: start, stop, dumps, exit, and turning itself off after an internal error.
 */
final class Engine implements HookSink {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Exit waits for the cutoff, but a tiny one must not cost the recording itself. */
  private static final Duration LEAST_EXIT_PATIENCE = Duration.ofSeconds(4);

  /** JFR is blocked while its chunk ends, so the search then is a short one. */
  private static final Duration CHUNK_END_CUTOFF = Duration.ofSeconds(1);

  private static final Duration CHUNK_END_PATIENCE = Duration.ofSeconds(5);

  private final Log log;
  private final EngineContext host;
  private final Sources sources;
  private final Instrumenter instrumenter;
  private final Inspector inspector;
  private final Worker dumpThread = new Worker("Linger Dump", this::failed);
  private final LiveRecordings recordings = new LiveRecordings();
  private final ReentrantLock lifecycle = new ReentrantLock();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final AtomicBoolean exiting = new AtomicBoolean();
  private volatile Options defaults;
  private volatile boolean unused;
  private volatile boolean warmedUp;
  private boolean listening;
  private boolean failureReported;
  private volatile @Nullable ActiveProfile active;

  private record ActiveProfile(Profile profile, Dumper dumper) {}

  Engine(Instrumentation instrumentation, Hook.Control hooks, Options options, boolean attached) {
    ClassCatalog catalog = new ClassCatalog();
    defaults = options;
    unused = attached;
    log = new Log(options.log());
    host =
        new EngineContext(
            instrumentation,
            hooks,
            new NativeLibrary(),
            catalog,
            new Once<>(JvmGauges::new),
            new Once<>(() -> new Worker("Linger Native", this::failed)),
            new VmThread(this::failed),
            log);
    sources = new Sources(host);
    instrumenter = sources.instrumenter();
    inspector = new Inspector(host, instrumenter, attached);
  }

  /** Installs the hooks. With {@code -javaagent} it also starts, unless the options say not to. */
  void launch(boolean attached) {
    sources.install(defaults, attached);
    if (!attached && defaults.start()) {
      start(defaults);
    }
    sources.installed();
  }

  Optional<Profile> profile() {
    return Optional.ofNullable(active).map(ActiveProfile::profile);
  }

  boolean start(Options changes) {
    lifecycle.lock();
    try {
      if (failure.get() != null) {
        return false;
      }
      if (active != null) {
        return host.vmThread().execute(new Resume());
      }
      Options options = defaults.with(changes);
      unused = false;
      log.level(options.log());

      Profile profile = host.vmThread().execute(new Start(options, host, sources.open(options)));
      Dumper dumper = new Dumper(profile, host, inspector);
      active = new ActiveProfile(profile, dumper);
      keepWatch(profile, dumper);
      log.info("sampling; the recording goes to " + dumper.file());
      return true;
    } finally {
      lifecycle.unlock();
    }
  }

  /**
   * Starts the periodic work of both threads, which waits for the warm-up while the heap is full.
   */
  private void keepWatch(Profile profile, Dumper dumper) {
    List<Runnable> steps = new ArrayList<>();
    steps.add(() -> prepare(profile, dumper));
    if (!warmedUp) {
      steps.addAll(TrialDump.steps(profile, inspector, dumper.file()));
      steps.add(() -> warmedUp = true);
    }
    WarmUp warmUp = new WarmUp(steps);
    host.vmThread()
        .tick(
            safepoint -> {
              if (warmUp.isSafe()) {
                safepoint.profile().ifPresent(Profile::maintain);
              }
              return true;
            });
    dumpThread.repeat(
        POLL,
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
    inspector.prepare();
    try {
      if (!host.library().isLoaded()) {
        profile.probes().enable();
      }
    } catch (ReflectiveOperationException e) {
      log.warn("this JDK does not show local variables, so paths cannot start from them");
    }
    if (!listening) {
      listening = true;
      // Not on the dump thread: JFR holds its lock while it waits for that one.
      new ProfilerThread("Linger JFR Setup", () -> recordings.listen(this::atChunkEnd)).start();
    }
  }

  boolean stop() {
    lifecycle.lock();
    try {
      active = null;
      dumpThread.stopRepeating();
      host.vmThread().execute(new Stop(host));
      inspector.hurry();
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

  /** Writes a recording. The changes to the options apply to this one only. */
  boolean dump(Path file, Options changes) {
    ActiveProfile current = active;
    if (current == null) {
      return false;
    }
    Options options = current.profile().options().with(changes);
    List<LocalProbes.Root> locals = callersLocals(current);
    return dumpThread.call(() -> current.dumper().dump(file, options, locals));
  }

  /** Writes a recording with the heap's holders, whether or not anything is being sampled. */
  boolean heap(Path file, Options changes) {
    return dump(file, changes)
        || dumpThread.call(
            () -> {
              inspector.writeHolders(file, defaults.with(changes));
              return true;
            });
  }

  boolean emit(Duration cutoff, boolean emitAll) {
    ActiveProfile current = active;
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
    ActiveProfile current = active;
    if (current == null) {
      return List.of();
    }
    List<LocalProbes.Root> locals = callersLocals(current);
    return dumpThread.call(() -> inspector.trace(current.profile(), reference, locals));
  }

  /** Makes way for a search that the caller waits for. Its locals cannot change meanwhile. */
  private List<LocalProbes.Root> callersLocals(ActiveProfile current) {
    inspector.hurry();
    return current.profile().probes().ofCurrentThread();
  }

  private void atChunkEnd() {
    ActiveProfile current = active;
    if (current != null && !current.profile().isSuspended() && !exiting.get()) {
      inspector.hurry();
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

  /** The figures of {@code dev.linger.Summary}, or none when stopped. It waits for no thread. */
  Map<String, Object> summary() {
    ActiveProfile current = active;
    return current == null
        ? Map.of()
        : current.dumper().latestVerdict().toMap(host.gauges().get().profilerCpuMillis());
  }

  String status() {
    ActiveProfile current = active;
    Throwable cause = failure.get();
    if (current == null) {
      return cause == null ? "stopped" : "stopped\nafter an internal error: " + cause;
    }
    Profile profile = current.profile();
    String samples =
        host.vmThread()
            .execute(
                safepoint ->
                    safepoint
                        .profile()
                        .map(Profile::sampler)
                        .map(
                            s ->
                                s.survivors()
                                    + " of "
                                    + s.capacity()
                                    + "\nsource: "
                                    + s.source().status().source().name().toLowerCase(Locale.ROOT)
                                    + "\nquiet switches: "
                                    + s.source().status().switchedOff())
                        .orElse("none"));
    return String.join(
        "\n",
        profile.isSuspended() ? "suspended" : "running",
        current.dumper().latestVerdict().text(),
        "sampled for: " + Units.duration(profile.clock().now()),
        "samples: " + samples,
        "instrumented classes: " + instrumenter.coverage().instrumented(),
        "native tracking: "
            + profile
                .tracker()
                .map(tracker -> tracker.reason().map(reason -> "off: " + reason).orElse("on"))
                .orElse("off"),
        "file: " + current.dumper().file());
  }

  @Override
  public void exiting() {
    reportFailure();
    ActiveProfile current = active;
    if (current == null || exiting.getAndSet(true)) {
      return;
    }
    Profile profile = current.profile();
    Duration cutoff = profile.options().cutoff();
    Duration patience = Collections.max(List.of(cutoff, LEAST_EXIT_PATIENCE));
    long deadline = System.nanoTime() + patience.toNanos();
    // Taken at once, before a collection can clear what main was holding a moment ago.
    long now = profile.clock().now();
    List<LocalProbes.Root> locals = new ArrayList<>(inspector.localsOfEndedThreads());
    if (!host.library().isLoaded()) {
      locals.addAll(profile.probes().ofCurrentThread());
      locals.addAll(profile.probes().lastRoots(now));
    }
    inspector.hurry();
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
        log.warn("the recording at exit was not finished within the cutoff");
      }
    } catch (RuntimeException | Error e) {
      log.warn("no recording at exit: " + e);
      log.debug(e);
    }
  }

  /** May be called from a hook, so it only turns the hooks off here. */
  @Override
  public void failed(Throwable cause) {
    if (failure.compareAndSet(null, cause)) {
      active = null;
      host.hooks().connectNative(null);
      dumpThread.post(
          new Runnable() {
            @Override
            public void run() {
              reportFailure();
              stop();
            }
          });
    }
  }

  private void reportFailure() {
    Throwable cause = failure.get();
    if (cause != null) {
      synchronized (failure) {
        if (!failureReported) {
          failureReported = true;
          log.warn("turned off after an internal error: " + cause);
          log.debug(cause);
        }
      }
    }
  }
}
