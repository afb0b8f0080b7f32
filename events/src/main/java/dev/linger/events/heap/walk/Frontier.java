package dev.linger.events.heap.walk;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Objects that wait to be scanned. It is a queue until half full, which keeps paths short, and then
 * a stack, which keeps it from growing. Its arrays grow as they are needed. With a {@link Spill},
 * it is never full.
 */
public final class Frontier {
  /** What an entry takes, with compressed references. */
  public static final int ENTRY_BYTES = 20;

  /** Any longer, and G1 would give each of its arrays a region of its own. */
  public static final int LARGEST = 1 << 16;

  private static final int FIRST_LENGTH = 64;

  private final int capacity;
  private final @Nullable Spill spill;
  private @Nullable Object[] objects = new Object[FIRST_LENGTH];
  private @Nullable Object[] referrers = new Object[FIRST_LENGTH];
  private int[] shapes = new int[FIRST_LENGTH];
  private int[] cursors = new int[FIRST_LENGTH];
  private int[] instances = new int[FIRST_LENGTH];
  private int head;
  private int size;
  private int taken;
  private @Nullable Object referrer;
  private boolean overflowed;

  /** Makes a frontier whose capacity is a power of two. */
  Frontier(int capacity, @Nullable Spill spill) {
    this.spill = spill;
    this.capacity = capacity;
  }

  public boolean isEmpty() {
    return size == 0 && (spill == null || spill.isEmpty());
  }

  boolean isCrowded() {
    return size > capacity / 2;
  }

  boolean isFull() {
    return size >= capacity && spill == null;
  }

  /** Whether it has ever turned an object away. */
  public boolean hasOverflowed() {
    return overflowed;
  }

  void add(Object object, @Nullable Object referrer, int shape, int cursor, int instance) {
    if (size >= capacity) {
      if (spill == null) {
        overflowed = true;
      } else {
        spill.push(object, shape, cursor, instance);
      }
      return;
    }
    if (size == objects.length) {
      grow();
    }
    int slot = (head + size++) & (objects.length - 1);
    objects[slot] = object;
    referrers[slot] = referrer;
    shapes[slot] = shape;
    cursors[slot] = cursor;
    instances[slot] = instance;
  }

  /** Removes an object. What was added with it can be read until the next is added. */
  public Object take() {
    if (size == 0 && spill != null) {
      spill.popInto(this);
    }
    if (size-- > capacity / 2) {
      taken = (head + size) & (objects.length - 1);
    } else {
      taken = head;
      head = (head + 1) & (objects.length - 1);
    }
    Object object = Objects.requireNonNull(objects[taken]);
    referrer = referrers[taken];
    objects[taken] = null;
    referrers[taken] = null;
    return object;
  }

  void clear() {
    while (!isEmpty()) {
      take();
    }
    referrer = null;
  }

  @Nullable Object referrer() {
    return referrer;
  }

  int shape() {
    return shapes[taken];
  }

  int cursor() {
    return cursors[taken];
  }

  /** See {@link InstanceSizes}. */
  int instance() {
    return instances[taken];
  }

  private void grow() {
    int length = 2 * size;
    @Nullable Object[] moreObjects = unwrap(objects, new Object[length]);
    @Nullable Object[] moreReferrers = unwrap(referrers, new Object[length]);
    int[] moreShapes = unwrap(shapes, new int[length]);
    int[] moreCursors = unwrap(cursors, new int[length]);
    instances = unwrap(instances, new int[length]);
    cursors = moreCursors;
    objects = moreObjects;
    referrers = moreReferrers;
    shapes = moreShapes;
    head = 0;
  }

  private <A> A unwrap(A ring, A longer) {
    System.arraycopy(ring, head, longer, 0, size - head);
    System.arraycopy(ring, 0, longer, size - head, head);
    return longer;
  }
}
