package dev.linger.agent.chains.memory;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Longs;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/** One search's memory off the heap. It has a limit, and is all freed at the end. */
public final class SearchArena implements Arena, AutoCloseable {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** A safepoint has to wait for each call of {@code setMemory}. */
  private static final long SLICE = 1 << 18;

  private static final long SUMMARY = 16 << 20;

  private final Map<Long, Long> blocks = new HashMap<>();
  private long left;

  public SearchArena(long limit) {
    left = limit;
  }

  @Override
  public Longs table(long length) {
    return new OffHeapLongs(this, length);
  }

  /**
   * The address of zeroed memory.
   *
   * @throws OutOfMemoryError at the limit
   */
  long allocate(long bytes) {
    if (bytes > left) {
      throw new OutOfMemoryError("the search has reached its limit");
    }
    long address = UNSAFE.allocateMemory(bytes);
    blocks.put(address, bytes);
    left -= bytes;
    for (long offset = 0; offset < bytes; offset += SLICE) {
      UNSAFE.setMemory(address + offset, Math.min(SLICE, bytes - offset), (byte) 0);
    }
    return address;
  }

  /** Raises the limit by what it takes to add up a search, which may have reached it. */
  public void allowSummary() {
    left = Math.max(left, SUMMARY);
  }

  void free(long address) {
    Long bytes = blocks.remove(address);
    if (bytes != null) {
      left += bytes;
      UNSAFE.freeMemory(address);
    }
  }

  @Override
  public void close() {
    for (long address : blocks.keySet()) {
      UNSAFE.freeMemory(address);
    }
    blocks.clear();
  }
}
