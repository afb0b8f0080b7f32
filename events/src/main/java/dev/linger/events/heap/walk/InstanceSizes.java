package dev.linger.events.heap.walk;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Longs;

/**
 * Finds the most that one object of each shape leads to, in the same walk that adds shapes up.
 *
 * <p>An <i>instance</i> is open from when its object is met until nothing below it waits to be
 * scanned. Whatever waits carries the number of its innermost instance, and is counted as a hold on
 * it. When the last hold ends, the instance's bytes pass to the one above it and its number is used
 * again. Most instances are done with before anything has had to wait, and never get a number. So
 * there are never many more than there are waiting objects. Beyond the limits here an object counts
 * for the instance above it, which can only make a result smaller.
 */
public final class InstanceSizes {
  static final int NONE = 0;

  private static final int MOST_OPEN = 1 << 17;
  private static final int DEEPEST = 24;
  private static final int MOST_ENTERED = 16;

  // An instance's row. In a free one, the link is the next free row.
  private static final int LINK = 0;
  private static final int HOLDS = 1;
  private static final int BYTES = 2;
  private static final int OWNER = 3;
  private static final int ROW = 4;

  private final Longs rows;

  /** For each shape, the bytes and the owner of its largest instance. */
  private final Longs largest;

  // The instances that the scanner is inside of, the outermost first.
  private final int[] enteredShapes = new int[MOST_ENTERED];
  private final long[] enteredAt = new long[MOST_ENTERED];
  private final long[] enteredOwners = new long[MOST_ENTERED];
  private final int[] enteredNumbers = new int[MOST_ENTERED];
  private int entered;

  /** So many of those have been offered a number. */
  private int numbered;

  private int used = 1;
  private int free = NONE;
  private int current = NONE;
  private long total;
  private long booked;

  /** Takes no memory off the heap until an instance is entered. */
  InstanceSizes(Arena arena) {
    rows = arena.table(0);
    largest = arena.table(0);
  }

  void count(long bytes) {
    total += bytes;
  }

  /**
   * Opens one for an object that an object at an address refers to, and tells whether it has. The
   * caller then has to {@link #leave} it.
   */
  boolean enter(int shape, long owner) {
    if (entered == MOST_ENTERED) {
      return false;
    }
    largest.ensure(2L * shape + 2);
    enteredShapes[entered] = shape;
    enteredAt[entered] = total;
    enteredOwners[entered++] = owner;
    return true;
  }

  void leave() {
    if (--entered >= numbered) {
      compare(enteredShapes[entered], total - enteredAt[entered], enteredOwners[entered]);
      return;
    }
    numbered = entered;
    int instance = enteredNumbers[entered];
    if (instance != NONE) {
      resume((int) rows.get((long) instance * ROW + LINK));
      release(instance);
    }
  }

  /** Keeps the innermost instance open for something that waits, and gives its number. */
  int hold() {
    for (; numbered < entered; numbered++) {
      enteredNumbers[numbered] = number(numbered);
    }
    return holdCurrent();
  }

  private int holdCurrent() {
    if (current != NONE) {
      rows.add((long) current * ROW + HOLDS, 1);
    }
    return current;
  }

  private int number(int level) {
    long depth = current == NONE ? 0 : depthOf(current) + 1;
    if (depth > DEEPEST || (free == NONE && used == MOST_OPEN)) {
      return NONE;
    }
    rows.ensure((used + 1L) * ROW);
    int instance = free == NONE ? used++ : free;
    long row = (long) instance * ROW;
    free = (int) rows.get(row + LINK);
    rows.set(row + LINK, (depth << 56) | ((long) enteredShapes[level] << 32) | holdCurrent());
    rows.set(row + HOLDS, 1);
    rows.set(row + BYTES, 0);
    rows.set(row + OWNER, enteredOwners[level]);
    book(enteredAt[level]);
    current = instance;
    return instance;
  }

  private void book(long until) {
    if (current != NONE) {
      rows.add((long) current * ROW + BYTES, until - booked);
    }
    booked = until;
  }

  /** Goes on with an instance for which the caller has a hold. */
  void resume(int instance) {
    book(total);
    current = instance;
  }

  /** Ends that hold. */
  void done() {
    int instance = current;
    resume(NONE);
    release(instance);
  }

  void release(int instance) {
    for (int at = instance; at != NONE && rows.add((long) at * ROW + HOLDS, -1) == 0; ) {
      at = close(at);
    }
  }

  /** Gives the instance above it. */
  private int close(int instance) {
    long row = (long) instance * ROW;
    long link = rows.get(row + LINK);
    long bytes = rows.get(row + BYTES);
    compare((int) (link >>> 32) & 0xFF_FFFF, bytes, rows.get(row + OWNER));
    int above = (int) link;
    if (above != NONE) {
      rows.add((long) above * ROW + BYTES, bytes);
    }
    rows.set(row + LINK, free);
    free = instance;
    return above;
  }

  private void compare(int shape, long bytes, long owner) {
    if (bytes > largest(shape)) {
      largest.set(2L * shape, bytes);
      largest.set(2L * shape + 1, owner);
    }
  }

  private long depthOf(int instance) {
    return rows.get((long) instance * ROW + LINK) >>> 56;
  }

  /** Closes those that the walk has left open, the innermost first. */
  public void finish(int shapes) {
    resume(NONE);
    largest.ensure(2L * shapes);
    for (int depth = DEEPEST; depth >= 0; depth--) {
      for (int instance = 1; instance < used; instance++) {
        if (depthOf(instance) == depth && rows.get((long) instance * ROW + HOLDS) > 0) {
          rows.set((long) instance * ROW + HOLDS, 0);
          close(instance);
        }
      }
    }
  }

  /** The most that one object of a shape leads to, or 0 if none was an instance. */
  public long largest(int shape) {
    return largest.get(2L * shape);
  }

  /** Where the object that refers to that one was when the walk met it. */
  public long ownerOfLargest(int shape) {
    return largest.get(2L * shape + 1);
  }
}
