package dev.linger.agent.offheap.state;

import dev.linger.agent.host.SplitMix;

/**
 * A map from a non-zero address to a non-zero long, with no object per entry. It grows a segment at
 * a time, so a million blocks need no large array and no long copy.
 */
final class BlockTable {
  private static final int SEGMENT_BITS = 6;
  private static final int SMALLEST = 8;

  private final long[][] segments = new long[1 << SEGMENT_BITS][2 * SMALLEST];
  private final int[] sizes = new int[1 << SEGMENT_BITS];
  private long bytes = (long) Long.BYTES * 2 * SMALLEST * segments.length;

  long bytes() {
    return bytes;
  }

  /** The value, or 0. */
  long get(long address) {
    long[] table = segments[segmentOf(address)];
    return table[find(table, address) + 1];
  }

  /** The value that it replaces, or 0. */
  long put(long address, long value) {
    int segment = segmentOf(address);
    long[] table = segments[segment];
    int slot = find(table, address);
    long old = table[slot + 1];
    table[slot] = address;
    table[slot + 1] = value;
    if (old == 0 && ++sizes[segment] > table.length * 3 / 8) {
      resize(segment, table.length * 2);
    }
    return old;
  }

  /** The value that it removes, or 0. */
  long remove(long address) {
    int segment = segmentOf(address);
    long[] table = segments[segment];
    int mask = table.length - 1;
    int hole = find(table, address);
    long old = table[hole + 1];
    if (old == 0) {
      return 0;
    }
    // Moves later entries of the run back, unless that would put one before its home.
    for (int next = (hole + 2) & mask; table[next + 1] != 0; next = (next + 2) & mask) {
      if (((next - home(table, table[next])) & mask) >= ((next - hole) & mask)) {
        table[hole] = table[next];
        table[hole + 1] = table[next + 1];
        hole = next;
      }
    }
    table[hole + 1] = 0;
    if (--sizes[segment] < table.length / 16 && table.length > 2 * SMALLEST) {
      resize(segment, table.length / 2);
    }
    return old;
  }

  private void resize(int segment, int length) {
    long[] old = segments[segment];
    long[] table = new long[length];
    for (int i = 0; i < old.length; i += 2) {
      if (old[i + 1] != 0) {
        int slot = find(table, old[i]);
        table[slot] = old[i];
        table[slot + 1] = old[i + 1];
      }
    }
    segments[segment] = table;
    bytes += (long) Long.BYTES * (length - old.length);
  }

  private static int find(long[] table, long address) {
    int slot = home(table, address);
    while (table[slot + 1] != 0 && table[slot] != address) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  private static int home(long[] table, long address) {
    return (int) SplitMix.mix(address) & (table.length - 2);
  }

  private static int segmentOf(long address) {
    return (int) (SplitMix.mix(address) >>> (Long.SIZE - SEGMENT_BITS));
  }
}
