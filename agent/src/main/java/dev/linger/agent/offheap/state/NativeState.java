package dev.linger.agent.offheap.state;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.offheap.intake.Merger;
import dev.linger.agent.offheap.intake.NativeIntake;
import dev.linger.agent.offheap.intake.Owner;
import dev.linger.agent.offheap.intake.RecordDetail;
import dev.linger.agent.offheap.intake.RecordKind;
import dev.linger.agent.offheap.intake.ThreadStacks;
import dev.linger.agent.offheap.state.HookTable.Resource;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Sites;
import dev.linger.events.Category;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps all the native memory that is known to be live, by applying the records in order. */
public final class NativeState implements Merger.Target {
  private static final int BYTES_PER_REGION = 250;
  private static final int BYTES_PER_SAMPLE = 200;

  private static final int SAMPLES = 1024;

  /** A thread that is still new this long after it was to start has failed to. */
  private static final long START_MILLIS = 5_000;

  private final Clock clock;
  private final LongSupplier defaultStackSize;
  private final Sites sites;
  private final NativeSamples samples;
  private final Blocks blocks;
  private final Blocks buffers;
  private final AddressSpace memory;
  private final AddressSpace stacks;
  private final Map<Long, Starting> starting = new HashMap<>();
  private @Nullable LibrarySamples libraries;

  private record Starting(WeakReference<Object> thread, long time) {}

  public NativeState(Clock clock, Options options, LongSupplier defaultStackSize) {
    sites = new Sites(options.depth());
    this.clock = clock;
    this.defaultStackSize = defaultStackSize;
    samples =
        new NativeSamples(
            clock,
            sites,
            options.isSamplesGiven() ? Math.max(SAMPLES, options.samples()) : SAMPLES);
    blocks = new Blocks(samples);
    buffers = new Blocks(samples);
    memory = new AddressSpace(samples, sites);
    stacks = new AddressSpace(samples, sites);
  }

  /** Adds what native libraries allocate and open. */
  public void follow(
      HookTable table, BooleanSupplier withStacks, BiConsumer<Resource, String> onUnhooked) {
    libraries = new LibrarySamples(table, clock, sites, withStacks, onUnhooked);
  }

  public void close() {
    if (libraries != null) {
      libraries.close();
    }
  }

  @Override
  public void apply(RecordKind op, long address, long size, @Nullable Object detail) {
    if (libraries != null
        && (op == RecordKind.ALLOCATE_EXTERNAL
            || op == RecordKind.ALLOCATE_MOVED
            || op == RecordKind.RESERVE)) {
      libraries.reportedElsewhere(address, size);
    }
    switch (op) {
      case ALLOCATE -> allocate(blocks, address, size, Category.UNSAFE, detail);
      case ALLOCATE_POOL -> allocate(blocks, address, size, Category.NETTY_POOL, detail);
      case ALLOCATE_ZLIB -> allocate(blocks, address, size, Category.ZLIB, detail);
      case ALLOCATE_EXTERNAL -> allocate(blocks, address, size, Category.EXTERNAL, detail);
      case TAKE_BUFFER -> allocate(buffers, address, size, Category.NETTY_BUFFER, detail);
      case DESCRIBE_BUFFER ->
          blocks.describe(
              address, Category.DIRECT_BUFFER, "java.nio.DirectByteBuffer", (Owner) detail);
      case DESCRIBE_ARENA ->
          blocks.describe(address, Category.ARENA, "arena segment", (Owner) detail);
      case FREE -> blocks.free(address);
      case RETURN_BUFFER -> buffers.free(address);
      case FREE_MOVED ->
          as(NativeIntake.Move.class, detail).category =
              Objects.requireNonNullElse(blocks.free(address), Category.UNSAFE);
      case ALLOCATE_MOVED -> move(address, size, as(NativeIntake.Move.class, detail));
      case MAP ->
          memory.reserve(address, size, Category.MAPPED_FILE, as(RecordDetail.class, detail));
      case DESCRIBE_MAPPING -> memory.own(address, as(Owner.class, detail));
      case RESERVE ->
          memory.reserve(address, size, Category.EXTERNAL, as(RecordDetail.class, detail));
      case LABEL -> memory.label(address, as(String.class, detail));
      case COMMIT -> memory.commit(address, size, as(RecordDetail.class, detail));
      case UNCOMMIT -> memory.uncommit(address, size);
      case RELEASE -> memory.release(address, size);
      case START_THREAD -> startThread(address, size, as(RecordDetail.class, detail));
      case EXIT_THREAD -> {
        starting.remove(address);
        stacks.release(address, size);
      }
    }
  }

  private static <T> T as(Class<T> type, @Nullable Object detail) {
    return type.cast(Objects.requireNonNull(detail));
  }

  private static void allocate(
      Blocks space, long address, long size, Category category, @Nullable Object detail) {
    RecordDetail note = (RecordDetail) detail;
    space.allocate(
        address,
        size,
        category,
        note == null ? null : note.sample(),
        note == null ? null : note.owner());
  }

  private void move(long address, long size, NativeIntake.Move move) {
    if (move.sample != null && move.category != Category.UNSAFE) {
      move.sample.relabel(move.category, "reallocated block");
    }
    blocks.allocate(address, size, move.category, move.sample, null);
  }

  private void startThread(long address, long given, RecordDetail note) {
    long size = given == ThreadStacks.DEFAULT ? defaultStackSize.getAsLong() : given;
    if (note.sample() != null) {
      note.sample().resize(size);
    }
    stacks.reserve(address, size, Category.THREAD_STACK, note);
    starting.put(
        address, new Starting(Objects.requireNonNull(note.owner()).reference(), clock.now()));
  }

  /** Decodes what has lasted, and drops the stacks of threads that failed to start. */
  public void settle() {
    long now = clock.now();
    starting
        .entrySet()
        .removeIf(
            entry -> {
              boolean alive =
                  entry.getValue().thread().get() instanceof Thread thread && thread.isAlive();
              boolean failed = !alive && now - entry.getValue().time() > START_MILLIS;
              if (failed) {
                stacks.release(entry.getKey(), ThreadStacks.LARGEST);
              }
              return alive || failed;
            });
    samples.settle();
    if (libraries != null) {
      libraries.poll();
    }
  }

  /** Takes in what an inspection found about the samples' owners. */
  public void learn(Reachability reachability) {
    samples.live().forEach(sample -> sample.judge(reachability));
  }

  /** Catches up with the native libraries, which write no records. */
  public void refresh() {
    if (libraries != null) {
      libraries.refresh();
    }
  }

  /** What it holds, for reading on the worker. */
  public NativeInventory inventory() {
    return new NativeInventory(samples, libraries, blocks, buffers, memory, stacks);
  }

  public int sampleCount() {
    return samples.size() + (libraries == null ? 0 : libraries.size());
  }

  private int regionCount() {
    return memory.map().regions().size() + stacks.map().regions().size();
  }

  /** The heap that this takes. */
  public long footprint() {
    return blocks.footprint()
        + buffers.footprint()
        + (long) BYTES_PER_REGION * regionCount()
        + (long) BYTES_PER_SAMPLE * sampleCount();
  }
}
