package dev.linger.agent.host;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Tells whether the heap has room for Linger's work. Any thread may ask, and it allocates nothing.
 *
 * <p>An allocation of Linger's that fails stops the application for full collections, and counts
 * towards the JVM's overhead limit, which then fails one of the application's. So work has to stop
 * before the heap is full. Garbage counts as used here: nobody knows yet that it is garbage.
 */
public final class RoomGauge {
  /** With this share of the heap free, there is time to look again before it is full. */
  private static final int AMPLE_SHARE = 2;

  /** A heap that is full still shows some free bytes, at the ends of its regions. */
  private static final int WASTED_SHARE = 128;

  /** What one step of periodic work may allocate. */
  private static final long STEP_BYTES = 2 << 20;

  private static final long PERIOD_NANOS = 1_000_000_000;
  private static final long POLL_NANOS = 2_000_000;
  private static final long NOT_FULL = -1;

  private final long max;
  private final LongSupplier freeBytes;
  private final LongSupplier nanos;
  private LongSupplier errors = () -> 0;
  private long errorsSeen;
  private boolean exiting;
  private long periodStart;
  private long mostThisPeriod;
  private long mostLastPeriod;
  private long freeWhenFull = NOT_FULL;

  public RoomGauge() {
    this(Runtime.getRuntime().maxMemory(), HeapRoom::free, System::nanoTime);
  }

  public RoomGauge(long max, LongSupplier freeBytes, LongSupplier nanos) {
    this.max = max;
    this.freeBytes = freeBytes;
    this.nanos = nanos;
    periodStart = nanos.getAsLong();
    // Links these now, because linking takes heap.
    ranOut();
    var unused = awaitRoom(0);
    freeWhenFull = NOT_FULL;
  }

  /** From now on takes each rise of this count for an {@link OutOfMemoryError}. */
  public synchronized void countErrorsWith(LongSupplier count) {
    errors = count;
    errorsSeen = count.getAsLong();
  }

  /**
   * From now on any room will do, since there will be no better moment. Only what is lost from now
   * on counts, and only beyond the {@link Reserve}, which is there for the last dump to use up.
   */
  public synchronized void exiting() {
    exiting = true;
    mostThisPeriod = 0;
    mostLastPeriod = 0;
  }

  /** Notes that an allocation has just failed. Some collectors show much free space even then. */
  public synchronized void ranOut() {
    freeWhenFull = freeBytes.getAsLong();
  }

  /**
   * Whether half of the room has gone in the last second or two, and half of the heap is used. That
   * is early, since a thread that loses the processor for a moment must still hear of it in time.
   */
  public boolean isRunningOut() {
    return hasLost(0.5);
  }

  /** Whether this share of the room has gone in the last second or two, and half of all is used. */
  public synchronized boolean hasLost(double share) {
    long free = read();
    return free < max / AMPLE_SHARE && isBelowPeak(exiting ? free + Reserve.MOST : free, share);
  }

  /** Whether work that nobody asked for may begin, or go on. */
  public synchronized boolean hasRoom() {
    long free = read();
    long count = errors.getAsLong();
    if (count != errorsSeen) {
      errorsSeen = count;
      freeWhenFull = free;
    } else if (Math.abs(free - freeWhenFull) >= STEP_BYTES / 2) {
      // A collection has made room, or the application has found some.
      freeWhenFull = NOT_FULL;
    }
    return free >= (exiting ? STEP_BYTES : max / AMPLE_SHARE)
        || (freeWhenFull == NOT_FULL
            && free >= STEP_BYTES + max / WASTED_SHARE
            && !isBelowPeak(free, 0.5));
  }

  /** Like {@link #hasRoom}, but gives a collection some time to make room. */
  public boolean awaitRoom(long patienceNanos) {
    long start = nanos.getAsLong();
    while (!hasRoom()) {
      if (nanos.getAsLong() - start >= patienceNanos) {
        return false;
      }
      pause();
    }
    return true;
  }

  /** Waits until it is worth asking again. */
  public static void pause() {
    LockSupport.parkNanos(POLL_NANOS);
  }

  private boolean isBelowPeak(long free, double share) {
    return (double) free < (double) Math.max(mostThisPeriod, mostLastPeriod) * (1 - share);
  }

  private long read() {
    long free = freeBytes.getAsLong();
    note(free);
    return free;
  }

  /** Takes note that so many bytes were free a moment ago. */
  synchronized void note(long free) {
    long now = nanos.getAsLong();
    if (now - periodStart >= PERIOD_NANOS) {
      mostLastPeriod = now - periodStart < 2 * PERIOD_NANOS ? mostThisPeriod : 0;
      mostThisPeriod = 0;
      periodStart = now;
    }
    mostThisPeriod = Math.max(mostThisPeriod, free);
  }
}
