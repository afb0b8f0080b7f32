package dev.linger.agent.chains.memory;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Longs;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** One search's memory off the heap. It has a limit, and is all freed at the end. */
public final class SearchArena implements Arena, AutoCloseable {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** A safepoint has to wait while a page is zeroed. */
  static final int PAGE_BYTES = 1 << 18;

  private static final long SUMMARY = 16 << 20;

  /** Plain numbers, so that closing works in a full heap. */
  private long[] pages = new long[64];

  private int count;
  private long left;

  public SearchArena(long limit) {
    left = limit;
  }

  @Override
  public Longs table(long length) {
    return new OffHeapLongs(this, length);
  }

  /**
   * The address of a zeroed page.
   *
   * @throws OutOfMemoryError at the limit
   */
  long allocate() {
    if (left < PAGE_BYTES) {
      throw new OutOfMemoryError("the search has reached its limit");
    }
    if (count == pages.length) {
      pages = Arrays.copyOf(pages, 2 * count);
    }
    long page = UNSAFE.allocateMemory(PAGE_BYTES);
    pages[count++] = page;
    left -= PAGE_BYTES;
    UNSAFE.setMemory(page, PAGE_BYTES, (byte) 0);
    return page;
  }

  /** Raises the limit by what it takes to add up a search, which may have reached it. */
  public void allowSummary() {
    left = Math.max(left, SUMMARY);
  }

  void free(long page) {
    for (int i = 0; i < count; i++) {
      if (pages[i] == page) {
        pages[i] = pages[--count];
        left += PAGE_BYTES;
        UNSAFE.freeMemory(page);
        return;
      }
    }
  }

  @Override
  public void close() {
    while (count > 0) {
      UNSAFE.freeMemory(pages[--count]);
    }
  }
}
