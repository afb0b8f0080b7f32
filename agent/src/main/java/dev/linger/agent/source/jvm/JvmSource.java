package dev.linger.agent.source.jvm;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.agent.host.NativeLibrary;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.policy.SearchPolicy;
import dev.linger.agent.source.Allocation;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.CapturedStack;
import dev.linger.agent.source.ClassFilter;
import dev.linger.agent.source.FrameTable;
import dev.linger.agent.source.Identity;
import dev.linger.agent.source.LargeObjectBudget;
import dev.linger.agent.source.Stacks;
import dev.linger.agent.source.Survivor;
import dev.linger.agent.source.WeakReferenceRule;
import dev.linger.events.Run;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the JVM's samples from the C library, weighs them, and steers the JVM's interval. */
public final class JvmSource implements AllocationSource {
  /** What a sample costs out of sight: the JVM's slow path, and the collector's work on it. */
  private static final double UNMEASURED_NANOS = 1_500;

  /**
   * An idle spell leaves the interval at its finest, so a burst is thinned past so many samples.
   */
  private static final int LONGEST_BURST = 2_048;

  private static final int SAMPLES_REMEMBERED = 64;
  private static final int SAMPLES_PER_CHECK_OF_ROOM = 64;

  /**
   * A thread notices a new interval, or a new start, only at its next sample. So the JVM's own
   * interval stays below this, and a longer one is had by dropping samples.
   */
  private static final int LONGEST_JVM_INTERVAL = 2 << 20;

  private final boolean automatic;
  private final int depth;
  private final ClassFilter filter;
  private final String reason;
  private final RoomGauge room;
  private final WeakReferenceRule referenceRule = new WeakReferenceRule();
  private final FrameTable frameTable = new FrameTable();
  private final IntervalControl control = new IntervalControl(JvmSampler.processCpuNanos());
  private final LargeObjectBudget large = new LargeObjectBudget(Runtime.getRuntime().maxMemory());
  private final SamplerBias bias = new SamplerBias(Runtime.version().feature());
  private final @Nullable Object[] references = new Object[JvmSampler.REFERENCES];
  private final long[] figures = new long[JvmSampler.FIGURES];
  private final int[] frames = new int[JvmSampler.DEEPEST_STACK];
  private int interval;
  private int oneIn;

  /** Made just after the samples in hand were set aside. */
  private WeakReference<Object> sentinel = new WeakReference<>(new Object());

  /** Made before they were allocated. */
  private WeakReference<Object> earlier = sentinel;

  private double nanosPerFrame;
  private @Nullable Sink sink;
  private @Nullable Clock clock;

  private JvmSource(Options options, RoomGauge room, String reason) {
    this.room = room;
    this.automatic = options.interval().isEmpty();
    this.interval = (int) options.interval().orElse(IntervalControl.FINEST);
    this.depth = options.depth();
    this.filter = new ClassFilter(options);
    this.reason = reason;
    // A run begins with an investigation.
    sampleDensely(SearchPolicy.DENSE_SAMPLING);
    applyInterval();
    JvmSampler.thinLarge(LargeObjectBudget.LARGE, 1);
    JvmSampler.thinBursts(automatic ? LONGEST_BURST : Integer.MAX_VALUE);
  }

  /**
   * Takes the JVM's sampler, until {@link #close}.
   *
   * @param reason what its status gives as the reason why it runs
   * @throws IllegalStateException with the cause in the user's words, if it cannot be had
   */
  public static JvmSource open(
      Options options, NativeLibrary library, RoomGauge room, String reason) {
    if (!library.load(options.libraryDir())) {
      throw new IllegalStateException(library.problem().orElseThrow());
    }
    int error = JvmSampler.acquire();
    if (error != 0) {
      throw new IllegalStateException(
          error == JvmSampler.NOT_AVAILABLE
              ? "another profiler holds the JVM's allocation sampler"
              : "the JVM refused its allocation sampler with JVMTI error " + error);
    }
    return new JvmSource(options, room, reason);
  }

  @Override
  public void connect(Sink sink, Clock clock) {
    this.sink = sink;
    this.clock = clock;
  }

  @Override
  public void enable(boolean on) {
    JvmSampler.enable(on);
  }

  @Override
  public void flush() {
    if (sink == null || clock == null) {
      return;
    }
    long start = JvmSampler.threadCpuNanos();
    if (JvmSampler.takeWaiting()) {
      earlier = sentinel;
      sentinel = new WeakReference<>(new Object());
    }
    long now = clock.now();
    long nanoTime = System.nanoTime();
    try {
      // Those for which the heap has no room wait in the C library for the next call.
      for (int taken = 1, count;
          (taken % SAMPLES_PER_CHECK_OF_ROOM != 0 || room.hasRoom())
              && (count = JvmSampler.next(references, figures, frames)) >= 0;
          taken++) {
        if (references[JvmSampler.THREAD] instanceof ProfilerThread own) {
          JvmSampler.ignore(own);
        } else if (references[JvmSampler.THREAD] instanceof Thread thread) {
          control.spent(cost(count), effectiveInterval());
          long age = (nanoTime - figures[JvmSampler.NANO_TIME]) / 1_000_000;
          // A collection may have come and gone while the sample waited.
          boolean paused = figures[JvmSampler.PAUSES_SINCE] > 0;
          handOver(sink, thread, Math.max(0, now - age), count, paused ? earlier : sentinel);
        }
      }
    } finally {
      references[JvmSampler.OBJECT] = null;
      references[JvmSampler.THREAD] = null;
    }
    control.spent((double) (JvmSampler.threadCpuNanos() - start), interval);
  }

  /**
   * A burst that fills the library's backlog is thinned there, and must still widen the interval.
   */
  private long effectiveInterval() {
    boolean small = figures[JvmSampler.SIZE] < LargeObjectBudget.LARGE;
    return figures[JvmSampler.INTERVAL] * (small ? figures[JvmSampler.ONE_IN] : oneIn);
  }

  /**
   * A frame is named once, which is a cost of loading code and no reason to sample less. A sample
   * that named some is charged what its frames have cost lately.
   */
  private double cost(int count) {
    long measured = figures[JvmSampler.COST];
    if (measured >= 0) {
      nanosPerFrame += ((double) measured / (count + 1) - nanosPerFrame) / SAMPLES_REMEMBERED;
    }
    return UNMEASURED_NANOS + (measured >= 0 ? (double) measured : nanosPerFrame * (count + 1));
  }

  private void handOver(
      Sink receiver, Thread thread, long time, int count, WeakReference<Object> witness) {
    long size = figures[JvmSampler.SIZE];
    long drawnWith = figures[JvmSampler.INTERVAL];
    double chance =
        -Math.expm1((double) -size / (double) drawnWith) / (double) figures[JvmSampler.ONE_IN];
    double weight = (double) size / chance;
    double largestBias = bias.of(size, weight, drawnWith);
    Object object = references[JvmSampler.OBJECT];
    if (object != null && isIncluded(count)) {
      int hash = (int) figures[JvmSampler.HASH];
      Identity identity =
          hash == 0
              ? Identity.of(object)
              : new Identity(null, (Class<?>) object, hash, (int) figures[JvmSampler.LENGTH]);
      receiver.sampled(
          new Allocation(
              identity, size, weight, largestBias, thread, time, stack(count), witness, 0));
    }
  }

  private boolean isIncluded(int count) {
    if (filter.acceptsAll()) {
      return true;
    }
    List<String> stack = new NumberedStack(frameTable, Arrays.copyOf(frames, count)).frames();
    return !stack.isEmpty() && filter.accepts(stack.get(0));
  }

  /** Most samples die unnamed. A deep stack is cut at once, since it would take too much room. */
  private CapturedStack stack(int count) {
    CapturedStack numbered = new NumberedStack(frameTable, Arrays.copyOf(frames, count));
    if (count <= 2 * depth) {
      return numbered;
    }
    List<String> all = numbered.frames();
    return new NamedStack(Stacks.isOwn(all) ? all : List.copyOf(Stacks.cut(all, depth)));
  }

  private record NamedStack(List<String> frames) implements CapturedStack {}

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record NumberedStack(FrameTable table, int[] ids) implements CapturedStack {
    @Override
    public List<String> frames() {
      return AllocatorFrames.strip(table.frames(ids, ids.length));
    }
  }

  @Override
  public void steer(
      long now, @Nullable GcEvent collection, Iterable<? extends Survivor> survivors) {
    if (automatic) {
      interval = control.update(now, JvmSampler.processCpuNanos());
      applyInterval();
    }
    JvmSampler.thinLarge(LargeObjectBudget.LARGE, large.update(now, JvmSampler.takeLargeBytes()));
  }

  @Override
  public void sampleDensely(double share) {
    control.addShare(share);
  }

  private void applyInterval() {
    oneIn = (interval - 1) / LONGEST_JVM_INTERVAL + 1;
    JvmSampler.setInterval(interval / oneIn, oneIn);
    JvmSampler.referOnlyToByteArrays(referenceRule.largestByteArray(interval));
  }

  @Override
  public Status status() {
    return new Status(
        Run.Source.JVM, reason, automatic ? control.resolution() : interval, 0, List.of());
  }

  @Override
  public void close() {
    sink = null;
    JvmSampler.enable(false);
    JvmSampler.release();
  }
}
