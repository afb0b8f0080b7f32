package dev.linger.events.heap;

/** A hash table off the heap, from longs to ints that are not negative. */
public final class LongMap {
  public static final int ABSENT = -1;

  private static final int FIRST_BITS = 14;

  /** 2^64 divided by it, which spreads keys evenly. */
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final Arena arena;

  /** Pairs of a key and its value plus one, so that zeroed memory is empty. */
  private Longs slots;

  private int bits = FIRST_BITS;
  private int size;

  public LongMap(Arena arena) {
    this.arena = arena;
    slots = arena.table(2L << bits);
  }

  public int size() {
    return size;
  }

  public int get(long key) {
    return (int) slots.get(find(key) + 1) - 1;
  }

  /** Adds a key that is absent. */
  public void put(long key, int value) {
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

  /** Makes the high bits of keys differ, also of those that are evenly spaced. */
  public static long spread(long key) {
    return key * GOLDEN_RATIO;
  }

  private long find(long key) {
    long at = 2 * (spread(key) >>> (Long.SIZE - bits));
    while (slots.get(at) != key && slots.get(at + 1) != 0) {
      at = (at + 2) & ((2L << bits) - 1);
    }
    return at;
  }

  private void grow() {
    Longs old = slots;
    long length = 2L << bits;
    slots = arena.table(2 * length);
    bits++;
    for (long at = 0; at < length; at += 2) {
      if (old.get(at + 1) != 0) {
        store(old.get(at), old.get(at + 1));
      }
    }
    old.free();
  }
}
