package dev.linger.agent.offheap.intake;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.SplitMix;
import dev.linger.agent.source.ThrowableStack;
import dev.linger.events.Category;
import dev.linger.hook.Hook;
import dev.linger.hook.HookNativeSink;
import java.nio.ByteBuffer;
import java.util.List;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** The native hooks' path into the journal. It runs on application threads, and takes no lock. */
public final class NativeIntake extends HookNativeSink {
  // zlib's state with the JDK's window and memory settings, once it has been used.
  private static final long DEFLATER_BYTES = 268_000;
  private static final long INFLATER_BYTES = 40_000;

  private static final int STRIPES = 256;
  private static final Unsafe MEMORY = Unsafe.getUnsafe();
  private static final long BUFFER_ADDRESS =
      MEMORY.objectFieldOffset(java.nio.Buffer.class, "address");

  private final Journal journal;
  private final Clock clock;
  private final NativeSampleBudget blocks = new NativeSampleBudget();
  private final NativeSampleBudget buffers = new NativeSampleBudget();
  private final NativeSampleBudget streams = new NativeSampleBudget();
  private final NativeSampleBudget regions = new NativeSampleBudget();
  private final long[] growingPool = new long[STRIPES];
  private final long salt = System.nanoTime();
  private volatile boolean detail;

  public NativeIntake(Journal journal, Clock clock, boolean detail) {
    this.journal = journal;
    this.clock = clock;
    this.detail = detail;
  }

  public void dropStacks() {
    detail = false;
  }

  public boolean takesStacks() {
    return detail;
  }

  public @Nullable Throwable lost() {
    return lost;
  }

  public void refill() {
    long now = clock.now();
    List.of(blocks, buffers, streams, regions).forEach(budget -> budget.refill(now));
  }

  public double interval() {
    return Math.max(blocks.interval(), buffers.interval());
  }

  private @Nullable NativeSample pick(
      NativeSampleBudget budget, Category category, String type, long size) {
    double weight = budget.weigh(size, salt + journal.sequence() * SplitMix.GOLDEN_GAMMA);
    return weight == 0
        ? null
        : new NativeSample(
            category, type, size, weight, clock.now(), detail ? ThrowableStack.capture() : null);
  }

  private void block(
      RecordKind op,
      NativeSampleBudget budget,
      Category category,
      String type,
      long address,
      long size,
      @Nullable Object owner) {
    NativeSample sample = pick(budget, category, type, size);
    RecordDetail note =
        sample == null
            ? null
            : new RecordDetail(
                sample,
                address,
                owner == null ? null : Owner.of(owner, category == Category.ZLIB),
                type,
                null);
    journal.append(op, address, size, note);
  }

  /**
   * Address space has a stack each time. Its sample stands on one byte, and lives while that does.
   */
  private void region(
      RecordKind op,
      Category category,
      String type,
      long address,
      long size,
      @Nullable Object owner) {
    NativeSample sample = op == RecordKind.RESERVE ? null : pick(regions, category, type, size);
    long point =
        address + (long) ((1 - SplitMix.uniform(salt - journal.sequence())) * (double) size);
    journal.append(
        op,
        address,
        size,
        new RecordDetail(
            sample,
            point,
            owner == null ? null : Owner.of(owner, false),
            type,
            detail ? ThrowableStack.capture() : null));
  }

  private static int stripe() {
    return (int) Hook.idOf(Thread.currentThread()) & (STRIPES - 1);
  }

  @Override
  public void allocated(long address, long size) {
    if (ProfilerThread.isCurrent()) {
      return;
    }
    int stripe = stripe();
    if (growingPool[stripe] != 0 && growingPool[stripe] == Hook.idOf(Thread.currentThread())) {
      growingPool[stripe] = 0;
      block(
          RecordKind.ALLOCATE_POOL,
          blocks,
          Category.NETTY_POOL,
          "Netty pool chunk",
          address,
          size,
          null);
    } else {
      block(RecordKind.ALLOCATE, blocks, Category.UNSAFE, "Unsafe block", address, size, null);
    }
  }

  @Override
  public void described(long address, @Nullable Object owner, int kind) {
    // Of all arenas, only an automatic one is freed by the collector.
    boolean frees =
        kind == DIRECT_BUFFER || (owner != null && owner.getClass().getName().contains("Implicit"));
    journal.append(
        kind == DIRECT_BUFFER ? RecordKind.DESCRIBE_BUFFER : RecordKind.DESCRIBE_ARENA,
        address,
        0,
        owner == null ? null : Owner.of(owner, frees));
  }

  @Override
  public void freeing(long address) {
    journal.append(RecordKind.FREE, address, 0, null);
  }

  @Override
  public Object reallocating(long address) {
    return journal.reserve(RecordKind.FREE_MOVED, address, 0);
  }

  @Override
  public void reallocated(@Nullable Object reservation, long address, long size) {
    if (reservation instanceof Journal.Reservation reserved) {
      if (address == 0) {
        journal.abort(reserved);
        return;
      }
      Move move = new Move();
      if (journal.commit(reserved, move)) {
        move.sample = pick(blocks, Category.UNSAFE, "Unsafe block", size);
        journal.append(RecordKind.ALLOCATE_MOVED, address, size, move);
      }
    }
  }

  /** Links the two records of a reallocation. */
  public static final class Move {
    public Category category = Category.UNSAFE;
    public @Nullable NativeSample sample;
  }

  @Override
  public void zlibOpened(long address, @Nullable Object owner, int kind) {
    if (!ProfilerThread.isCurrent()) {
      boolean deflater = kind == DEFLATER;
      block(
          RecordKind.ALLOCATE_ZLIB,
          streams,
          Category.ZLIB,
          deflater ? "java.util.zip.Deflater" : "java.util.zip.Inflater",
          address,
          deflater ? DEFLATER_BYTES : INFLATER_BYTES,
          owner);
    }
  }

  @Override
  public void mapped(long address, long size) {
    region(RecordKind.MAP, Category.MAPPED_FILE, "mapped file", address, size, null);
  }

  @Override
  public void mappedInto(Object buffer) {
    journal.append(
        RecordKind.DESCRIBE_MAPPING,
        MEMORY.getLong(buffer, BUFFER_ADDRESS),
        0,
        Owner.of(buffer, true));
  }

  @Override
  public void unmapping(long address, long size) {
    journal.append(RecordKind.RELEASE, address, size, null);
  }

  @Override
  public void threadStarting(Thread thread) {
    if (!(thread instanceof ProfilerThread)) {
      region(
          RecordKind.START_THREAD,
          Category.THREAD_STACK,
          thread.getClass().getName(),
          ThreadStacks.addressOf(thread),
          ThreadStacks.sizeOf(thread),
          thread);
    }
  }

  @Override
  public void threadExiting(Thread thread) {
    journal.append(
        RecordKind.EXIT_THREAD, ThreadStacks.addressOf(thread), ThreadStacks.LARGEST, null);
  }

  @Override
  public void poolGrowing() {
    growingPool[stripe()] = Hook.idOf(Thread.currentThread());
  }

  @Override
  public void bufferTaken(Object buffer, Object chunk, int offset, int size) {
    block(
        RecordKind.TAKE_BUFFER,
        buffers,
        Category.NETTY_BUFFER,
        buffer.getClass().getName(),
        key(buffer, chunk, offset),
        size,
        buffer);
  }

  @Override
  public void bufferReturning(Object buffer, Object chunk, int offset) {
    journal.append(RecordKind.RETURN_BUFFER, key(buffer, chunk, offset), 0, null);
  }

  /** Netty does not always know a buffer's address. Two identity hashes and a place stand in. */
  private static long key(Object buffer, Object chunk, int offset) {
    return ((long) System.identityHashCode(buffer) << 32)
        + System.identityHashCode(chunk)
        + offset
        + 1;
  }

  public void allocatedExternally(long address, long size, String label) {
    if (address != 0) {
      block(RecordKind.ALLOCATE_EXTERNAL, blocks, Category.EXTERNAL, label, address, size, null);
    }
  }

  public void reserved(long address, long size) {
    region(RecordKind.RESERVE, Category.EXTERNAL, "reserved memory", address, size, null);
  }

  public void labelled(long address, String label) {
    journal.append(RecordKind.LABEL, address, 0, label);
  }

  public void committed(long address, long size) {
    region(RecordKind.COMMIT, Category.EXTERNAL, "reserved memory", address, size, null);
  }

  public Object uncommitting(long address, long size) {
    return journal.reserve(RecordKind.UNCOMMIT, address, size);
  }

  public Object releasing(long address, long size) {
    return journal.reserve(RecordKind.RELEASE, address, size);
  }

  /** Ends a reservation that succeeded. The address and size are those of a reallocation. */
  public void confirm(Object reservation, long address, long size) {
    if (reservation instanceof Journal.Reservation reserved
        && reserved.op != RecordKind.FREE_MOVED) {
      journal.commit(reserved, null);
    } else {
      reallocated(reservation, address, size);
    }
  }

  public void abort(Object reservation) {
    if (reservation instanceof Journal.Reservation reserved) {
      journal.abort(reserved);
    }
  }

  /** Records that a report from the application could not be taken or merged. */
  public void failed(Throwable cause) {
    lost = cause;
  }

  /**
   * Runs each path once, which loads all that it uses. Loading a class inflates it, and that would
   * come back here.
   */
  public void warmUp() {
    Object anything = ByteBuffer.allocate(0);
    block(RecordKind.ALLOCATE, blocks, Category.UNSAFE, "", 1, 1, anything);
    region(
        RecordKind.MAP,
        Category.MAPPED_FILE,
        "",
        ThreadStacks.addressOf(Thread.currentThread()),
        ThreadStacks.sizeOf(Thread.currentThread()),
        anything);
    reallocated(reallocating(1), 1, 1);
    described(stripe(), anything, ARENA);
    bufferReturning(anything, anything, 0);
  }
}
