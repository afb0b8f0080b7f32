package dev.linger.events.heap.walk;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.Longs;
import java.util.function.LongFunction;

/**
 * What a full {@link Frontier} keeps off the heap, by address. That takes objects that never move.
 */
final class Spill {
  private static final int ROW = 3;

  private final Heap heap;
  private final LongFunction<Object> byAddress;
  private final Longs rows;
  private long size;

  Spill(Heap heap, LongFunction<Object> byAddress, Arena arena) {
    this.heap = heap;
    this.byAddress = byAddress;
    rows = arena.table(0);
  }

  boolean isEmpty() {
    return size == 0;
  }

  void push(Object object, int shape, int cursor, int instance) {
    long row = size++ * ROW;
    rows.ensure(row + ROW);
    rows.set(row, heap.address(object));
    rows.set(row + 1, ((long) shape << 32) | instance);
    rows.set(row + 2, cursor);
  }

  /** Gives the last back. It needs no referrer, since such objects never lose their marks. */
  void popInto(Frontier frontier) {
    long row = --size * ROW;
    long both = rows.get(row + 1);
    frontier.add(
        byAddress.apply(rows.get(row)),
        null,
        (int) (both >>> 32),
        (int) rows.get(row + 2),
        (int) both);
  }
}
