package dev.linger.analyzer.hprof;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import java.util.function.LongUnaryOperator;

/** Finds records by a key. It keeps only their positions, and reads the keys from the file. */
public final class RecordTable {
  /** No record is at this position. */
  public static final long NONE = 0;

  private final LongUnaryOperator keyAt;
  private final long capacity;
  private final Longs slots;

  /** Makes one for no more than so many records. */
  public RecordTable(Arena arena, long records, LongUnaryOperator keyAt) {
    this.keyAt = keyAt;
    capacity = records + records / 2 + 1;
    slots = arena.table(capacity);
  }

  public void add(long position) {
    slots.set(slotOf(keyAt.applyAsLong(position)), position);
  }

  /** The position of the last record with a key, or {@link #NONE}. */
  public long find(long key) {
    return slots.get(slotOf(key));
  }

  private long slotOf(long key) {
    long slot = Math.multiplyHigh(LongMap.spread(key) >>> 1, 2 * capacity);
    while (slots.get(slot) != NONE && keyAt.applyAsLong(slots.get(slot)) != key) {
      slot = slot + 1 == capacity ? 0 : slot + 1;
    }
    return slot;
  }
}
