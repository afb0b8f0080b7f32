package dev.linger.agent.chains.memory;

import dev.linger.events.heap.walk.Frontier;

/**
 * How much memory a search may take. It scales with the host's heap, and gives way when that or the
 * container runs short.
 *
 * @param heapUsed with garbage
 * @param liveHeap at least the bytes that are reachable
 * @param spareResident what the container has left, or {@link Long#MAX_VALUE}
 */
public record SearchMemory(long maxHeap, long heapUsed, long liveHeap, long spareResident) {
  /** For shapes and their tables. With the summary's and the heap's part, that is under 64 MB. */
  private static final long FIXED_OFF_HEAP = 40 << 20;

  /** Layouts, paths and names take about this much heap, whatever the frontiers take. */
  private static final long LEAST_FREE_HEAP = 2 << 20;

  private static final long SMALLEST_EXPLAINED = 4 << 20;

  private static final int SMALLEST_FRONTIER = 1 << 12;

  public boolean isEnough() {
    return maxHeap - liveHeap >= LEAST_FREE_HEAP;
  }

  /** A heap that has little but the JVM's own objects has nothing to explain. */
  public boolean isWorthExplaining() {
    return liveHeap >= SMALLEST_EXPLAINED && maxHeap - liveHeap >= 2 * LEAST_FREE_HEAP;
  }

  public long offHeap() {
    return Math.min(FIXED_OFF_HEAP + maxHeap / 100, Math.max(0, spareResident) / 2);
  }

  /** One frontier takes at most 1% of the heap, and a sixteenth of what is free. */
  public int frontierCapacity() {
    long entries = Math.min(maxHeap / 100, (maxHeap - liveHeap) / 16) / Frontier.ENTRY_BYTES;
    return (int)
        Long.highestOneBit(Math.max(SMALLEST_FRONTIER, Math.min(Frontier.LARGEST, entries)));
  }
}
