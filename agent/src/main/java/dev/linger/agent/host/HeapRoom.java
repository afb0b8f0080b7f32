package dev.linger.agent.host;

import java.util.concurrent.locks.LockSupport;

/** How much of the host's heap Linger may take, and whether there is any to spare. */
public final class HeapRoom {
  private static final long LEAST_ALLOWANCE = 3 << 20;
  private static final long MOST_ALLOWANCE = 8 << 20;
  private static final long MOST_MARGIN = 64 << 20;

  /** What an application keeps at a gigabyte a second, during the warm-up on a busy machine. */
  private static final long AMPLE = 384 << 20;

  private static final int WAITS = 10;
  private static final long WAIT_NANOS = 20_000_000;

  private HeapRoom() {}

  /** The bytes that all of Linger's own objects may take. */
  public static long allowance() {
    return Math.max(
        LEAST_ALLOWANCE, Math.min(MOST_ALLOWANCE, Runtime.getRuntime().maxMemory() / 20));
  }

  /** Whether a heap with so many bytes in use is nearly full. */
  public static boolean isShort(long used) {
    long max = Runtime.getRuntime().maxMemory();
    return max - used < Math.min(MOST_MARGIN, max / 8) + LEAST_ALLOWANCE;
  }

  /** Whether there is room just now, even if nothing in the heap is garbage. Allocates nothing. */
  public static boolean hasSome() {
    return !isShort(used());
  }

  /** Whether the application could fill the heap before Linger has had time to notice. */
  public static boolean canFillQuickly() {
    return free() < AMPLE;
  }

  static long free() {
    return Runtime.getRuntime().maxMemory() - used();
  }

  /** The bytes in use, garbage included. */
  public static long used() {
    Runtime runtime = Runtime.getRuntime();
    // A collection between two of these calls may resize the heap.
    while (true) {
      long total = runtime.totalMemory();
      long free = runtime.freeMemory();
      if (total == runtime.totalMemory()) {
        return total - free;
      }
    }
  }

  /** Like {@link #hasSome}, but gives a collection a moment to make room. */
  public static boolean awaitSome() {
    for (int i = 0; i < WAITS && !hasSome(); i++) {
      LockSupport.parkNanos(WAIT_NANOS);
    }
    return hasSome();
  }
}
