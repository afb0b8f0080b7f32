package dev.linger.agent.offheap;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.host.Worker;
import dev.linger.agent.offheap.intake.Journal;
import dev.linger.agent.offheap.intake.Merger;
import dev.linger.agent.offheap.intake.NativeIntake;
import dev.linger.agent.offheap.state.NativeInventory;
import dev.linger.agent.offheap.state.NativeState;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Emission;
import dev.linger.events.NativeTotal;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.common.Units;
import dev.linger.hook.HookNative;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries batches from the journal to the state, through a bounded ring and a worker. If the worker
 * lags or a record is lost, it shuts down rather than grow or report wrong totals.
 */
public final class NativeTracker {
  public static final int RING = 512;

  /** Past this, sync points are skipped, which makes batches fewer and larger. */
  static final int NEARLY_FULL = RING * 3 / 4;

  static final int MOST_SKIPS = 16;

  private static final int PAGES_TO_HURRY = 128;
  private static final long SETTLE_MILLIS = 100;
  private static final Duration QUERY_PATIENCE = Duration.ofSeconds(2);

  private final Surroundings surroundings;
  private final Options.NativeLag lag;
  private final Clock clock;
  private final long memoryLimit;
  private final int mostPages;
  private final Journal journal;
  private final NativeIntake intake;
  private final BlockingQueue<Journal.Batch> ring = new ArrayBlockingQueue<>(RING);
  private final AtomicInteger openPages = new AtomicInteger();
  private final AtomicBoolean hurrying = new AtomicBoolean();
  private final AtomicBoolean merging = new AtomicBoolean();
  private final AtomicReference<@Nullable String> shutDownBecause = new AtomicReference<>();
  private volatile Gauges gauges = Gauges.NONE;
  private final AtomicLong skipped = new AtomicLong();
  private final Gaps gaps;
  private final LibraryTracking libraries;
  private volatile long lastCollection = -1;
  private int skipsInARow;

  // The worker's own.
  private @Nullable Merger merger;
  private @Nullable NativeState state;
  private long batches;
  private long loadedClasses;
  private volatile long unexplained;
  private long mergeNanos;
  private long settledAt;
  private long lastWholeCollection = -1;

  /** What the tracker needs from the rest of the engine. */
  public interface Surroundings {
    /** Runs a task on the worker thread, later. */
    void post(Runnable task);

    /** Runs a task on the worker thread, and waits for it. */
    <T> T call(Supplier<T> task);

    /** Has the VM thread call {@link #sync} soon. */
    void requestSync();

    long defaultStackSize();

    RoomGauge room();

    void warn(String message);

    /** Disconnects the hooks. The reason is worth a warning unless it was asked for. */
    void shutDown(String reason, boolean asked);
  }

  /**
   * Figures that any thread may read.
   *
   * @param inMemory tracked bytes of the process's own memory, with a rough figure for stacks
   * @param direct what counts against {@code MaxDirectMemorySize}
   * @param footprint the heap that the tracker takes
   * @param fromMalloc the tracked bytes that are among the allocator's
   */
  public record Gauges(
      long inMemory,
      long direct,
      long footprint,
      long fromMalloc,
      long threads,
      long descriptors,
      Allocator allocator) {
    public static final Gauges NONE = new Gauges(0, 0, 0, 0, 0, 0, Allocator.UNKNOWN);
  }

  /**
   * What {@code malloc} says about itself, for the whole process. Each reading has its own serial.
   */
  public record Allocator(long serial, long inUse, long keptFree) {
    static final Allocator UNKNOWN = new Allocator(0, Emission.UNKNOWN, Emission.UNKNOWN);
  }

  /** The tracker's part of an emission. */
  public record Snapshot(List<Sample> blocks, List<Turnover> turnover, List<NativeTotal> totals) {
    public static final Snapshot EMPTY = new Snapshot(List.of(), List.of(), List.of());
  }

  public record Statistics(
      long records,
      long batches,
      long skipped,
      int waiting,
      long loadedClasses,
      long mergeMillis,
      long footprint,
      long journalBytes,
      int samples,
      long interval) {}

  /**
   * Makes a tracker whose tables take at most {@code memoryLimit} bytes, and its backlog a third.
   */
  public NativeTracker(Options options, Clock clock, long memoryLimit, Surroundings surroundings) {
    this.surroundings = surroundings;
    this.lag = options.nativeLag();
    this.clock = clock;
    this.gaps = new Gaps(surroundings::warn);
    this.libraries = new LibraryTracking(options, gaps, surroundings.room());
    this.memoryLimit = memoryLimit;
    this.mostPages =
        (int)
            Math.max(2 * PAGES_TO_HURRY, Math.min(8192, memoryLimit / 3 / Journal.BYTES_PER_PAGE));
    boolean detail = options.nativeLevel() == Options.NativeLevel.DETAIL;
    new NativeIntake(new Journal(pages -> {}), clock, detail).warmUp();
    journal = new Journal(this::backlogGrew);
    intake = new NativeIntake(journal, clock, detail);
    merger = new Merger(journal);
    state = new NativeState(clock, options, surroundings::defaultStackSize);
  }

  /**
   * Starts to track what native libraries allocate and open, and to read the allocator's figures.
   * It returns at once, and the worker loads the C library.
   */
  public void hookLibraries(NativeLibrary library) {
    libraries.use(library);
    surroundings.post(
        new Runnable() {
          @Override
          public void run() {
            NativeState current = state;
            if (current != null && reason().isEmpty()) {
              libraries.startIfPossible(current, intake);
              publish(current);
            }
          }
        });
  }

  /** What it leaves out although it runs, each as a sentence without its full stop. */
  public List<String> gaps() {
    List<String> all = new ArrayList<>(gaps.all());
    libraries.delay().ifPresent(all::add);
    return all;
  }

  /** Takes note of when the latest collection began. */
  public void collected(long time) {
    lastCollection = time;
  }

  /** Takes the resident memory that nothing explains. The allocator is read as that grows. */
  public void unexplained(long bytes) {
    unexplained = bytes;
  }

  public NativeIntake intake() {
    return intake;
  }

  public Gauges gauges() {
    return gauges;
  }

  /** Why the tracker has shut down, if it has. */
  public Optional<String> reason() {
    return Optional.ofNullable(shutDownBecause.get());
  }

  /** Runs on an application thread, which is outside its recorder. */
  @SuppressWarnings("ThreadPriorityCheck") // A yield lets the worker in on a busy machine.
  private void backlogGrew(int pages) {
    // Only pages in no batch count, or a busy worker would get a ring of one-page batches.
    if (openPages.incrementAndGet() >= PAGES_TO_HURRY && !hurrying.getAndSet(true)) {
      surroundings.requestSync();
    }
    if (pages > mostPages && lag == Options.NativeLag.SLOW) {
      // A wait without end could deadlock: this thread may hold what the worker needs.
      for (int i = 0;
          i < 1000
              && journal.pagesInUse() > mostPages
              && shutDownBecause.get() == null
              && !ProfilerThread.isCurrent();
          i++) {
        LockSupport.parkNanos(1_000_000);
      }
    } else if (pages > mostPages / 4) {
      Thread.yield();
    }
    if (pages > (lag == Options.NativeLag.SLOW ? 2 * mostPages : mostPages)) {
      shutDown("its worker fell too far behind; native-lag=slow makes callers wait instead", false);
    }
  }

  /** The sync point, on the VM thread. It closes a batch unless the ring is nearly full. */
  public void sync(long classes) {
    hurrying.set(false);
    Throwable lost = intake.lost();
    if (lost != null) {
      shutDown(
          Worker.isOutOfMemory(lost) ? "the heap is full" : "a record was lost to " + lost, false);
    }
    if (shutDownBecause.get() != null) {
      journal.discard();
      return;
    }
    intake.refill();
    boolean full = ring.remainingCapacity() == 0;
    if ((ring.size() >= NEARLY_FULL && skipsInARow < MOST_SKIPS)
        || (full && lag == Options.NativeLag.SLOW)) {
      skipsInARow++;
      skipped.incrementAndGet();
      return;
    }
    skipsInARow = 0;
    Journal.Batch batch = journal.close(classes);
    if (batch != null) {
      openPages.set(0);
    }
    if (batch != null && !ring.offer(batch)) {
      shutDown(
          "its ring of "
              + RING
              + " generations is full; native-lag=slow makes callers wait instead",
          false);
    } else if (!merging.getAndSet(true)) {
      surroundings.post(this::merge);
    }
  }

  private void merge() {
    merging.set(false);
    NativeState current = state;
    Merger replay = merger;
    if (current == null || replay == null || intake.lost() != null) {
      return;
    }
    long start = System.nanoTime();
    boolean settled = false;
    try {
      for (Journal.Batch batch;
          shutDownBecause.get() == null && (batch = ring.poll()) != null;
          batches++) {
        replay.merge(batch, current);
        loadedClasses = batch.loadedClasses();
        if (current.footprint() > memoryLimit) {
          shutDown(
              "its tables outgrew their share of the heap, " + Units.bytes((double) memoryLimit),
              false);
        }
      }
      if (clock.now() - settledAt >= SETTLE_MILLIS) {
        settledAt = clock.now();
        current.settle();
        libraries.startIfPossible(current, intake);
        settled = true;
      }
    } catch (RuntimeException | Error e) {
      // Shutting down takes heap, so it is left to the next sync point, which waits for room.
      intake.failed(e);
      throw e;
    }
    // This changes no table, so tracking can go on if it runs out of memory.
    if (settled) {
      publish(current);
    }
    mergeNanos += System.nanoTime() - start;
  }

  private void publish(NativeState current) {
    gaps.turnedOff(HookNative.turnedOff());
    NativeInventory.Levels levels = current.inventory().levels();
    gauges =
        new Gauges(
            levels.fromMalloc() + levels.mapped(),
            levels.direct(),
            current.footprint(),
            levels.fromMalloc(),
            levels.threads(),
            levels.descriptors(),
            libraries.allocator(unexplained));
  }

  public void shutDown(String reason, boolean asked) {
    if (shutDownBecause.compareAndSet(null, reason)) {
      surroundings.shutDown(reason, asked);
      surroundings.post(
          () -> {
            ring.clear();
            if (state != null) {
              state.close();
            }
            state = null;
            merger = null;
            gauges = Gauges.NONE;
          });
    }
  }

  public void lowerLevel(Options.NativeLevel level) {
    if (level == Options.NativeLevel.OFF) {
      shutDown("its level was lowered to off", true);
    } else if (level == Options.NativeLevel.SUMMARY) {
      intake.dropStacks();
    } else if (!intake.takesStacks() || reason().isPresent()) {
      throw new IllegalStateException("the native tracking level cannot be raised");
    }
  }

  /**
   * Waits for all that has been recorded so far, then reads the state. Empty once shut down. An
   * operation that stays pending leaves the state as it was just before that operation.
   */
  public <T> Optional<T> read(Function<NativeState, T> reader) {
    long wanted = journal.sequence();
    long deadline = System.nanoTime() + QUERY_PATIENCE.toNanos();
    while (!surroundings.call(() -> hasMerged(wanted)) && System.nanoTime() - deadline < 0) {
      surroundings.requestSync();
      LockSupport.parkNanos(1_000_000);
    }
    return peek(reader);
  }

  private <T> Optional<T> peek(Function<NativeState, T> reader) {
    return surroundings.call(
        () ->
            Optional.ofNullable(state)
                .filter(s -> reason().isEmpty() && intake.lost() == null)
                .map(reader));
  }

  private boolean hasMerged(long sequence) {
    return merger == null || merger.merged() >= sequence;
  }

  public Statistics statistics(NativeState current) {
    return new Statistics(
        journal.sequence(),
        batches,
        skipped.get(),
        ring.size(),
        loadedClasses,
        mergeNanos / 1_000_000,
        current.footprint(),
        (long) journal.pagesInUse() * Journal.BYTES_PER_PAGE,
        current.sampleCount(),
        Math.round(intake.interval()));
  }

  /** The samples whose owners a root search should find. */
  public List<Tracked> targets() {
    return read(current -> current.inventory().owned()).orElse(List.of());
  }

  public double weightBornSince(long time) {
    return peek(current -> current.inventory().weightBornSince(time)).orElse(0.0);
  }

  public Snapshot snapshot(Reachability reachability) {
    return peek(current -> {
          current.refresh();
          lastWholeCollection = Math.max(lastWholeCollection, reachability.collectedAt());
          current.learn(reachability);
          NativeInventory inventory = current.inventory();
          long time = reachability.time();
          return new Snapshot(
              inventory.snapshot(
                  time, Math.max(lastCollection, lastWholeCollection), lastWholeCollection),
              inventory.turnover(time),
              inventory.totals());
        })
        .orElse(Snapshot.EMPTY);
  }
}
