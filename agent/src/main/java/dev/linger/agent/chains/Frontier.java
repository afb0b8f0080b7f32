package dev.linger.agent.chains;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The objects that wait to be scanned, in fixed arrays. It is a queue until half full, which keeps
 * paths short, and then a stack, which keeps it from growing.
 */
final class Frontier {
  private final @Nullable Object[] objects;
  private final int[] shapes;
  private final int[] cursors;
  private final int mask;
  private int head;
  private int size;
  private int taken;

  /** Makes a frontier whose capacity is a power of two. */
  Frontier(int capacity) {
    objects = new Object[capacity];
    shapes = new int[capacity];
    cursors = new int[capacity];
    mask = capacity - 1;
  }

  boolean isEmpty() {
    return size == 0;
  }

  boolean isFull() {
    return size > mask;
  }

  void add(Object object, int shape, int cursor) {
    int slot = (head + size++) & mask;
    objects[slot] = object;
    shapes[slot] = shape;
    cursors[slot] = cursor;
  }

  /** Removes an object. Its {@link #shape} and {@link #cursor} hold until the next is added. */
  Object take() {
    if (size-- > mask / 2) {
      taken = (head + size) & mask;
    } else {
      taken = head;
      head = (head + 1) & mask;
    }
    Object object = Objects.requireNonNull(objects[taken]);
    objects[taken] = null;
    return object;
  }

  int shape() {
    return shapes[taken];
  }

  int cursor() {
    return cursors[taken];
  }

  void forEachShape(IntConsumer action) {
    for (int i = 0; i < size; i++) {
      action.accept(shapes[(head + i) & mask]);
    }
  }

  void clear() {
    Arrays.fill(objects, null);
    size = 0;
  }
}
