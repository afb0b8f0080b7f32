package dev.linger.agent.chains;

import dev.linger.agent.host.SplitMix;

/** A hash table off the heap, from longs to ints that are not negative. */
final class LongMap {
  static final int ABSENT = -1;

  private static final int FIRST_BITS = 14;

  private final SearchArena arena;

  /** Pairs of a key and its value plus one, so that zeroed memory is empty. */
  private OffHeapLongs slots;

  private int bits = FIRST_BITS;
  private int size;

  LongMap(SearchArena arena) {
    this.arena = arena;
    slots = new OffHeapLongs(arena, 2L << bits);
  }

  int size() {
    return size;
  }

  int get(long key) {
    return (int) slots.get(find(key) + 1) - 1;
  }

  /** Adds a key that is absent. */
  void put(long key, int value) {
    if (size >= 3L << (bits - 2)) {
      grow();
    }
    store(key, value + 1L);
    size++;
  }

  private void store(long key, long stored) {
    long at = find(key);
    slots.set(at, key);
    slots.set(at + 1, stored);
  }

  private long find(long key) {
    long at = 2 * ((key * SplitMix.GOLDEN_GAMMA) >>> (Long.SIZE - bits));
    while (slots.get(at) != key && slots.get(at + 1) != 0) {
      at = (at + 2) & ((2L << bits) - 1);
    }
    return at;
  }

  private void grow() {
    OffHeapLongs old = slots;
    long length = 2L << bits;
    slots = new OffHeapLongs(arena, 2 * length);
    bits++;
    for (long at = 0; at < length; at += 2) {
      if (old.get(at + 1) != 0) {
        store(old.get(at), old.get(at + 1));
      }
    }
    old.free();
  }
}
