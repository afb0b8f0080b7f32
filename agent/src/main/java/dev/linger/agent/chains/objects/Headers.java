package dev.linger.agent.chains.objects;

import jdk.internal.misc.Unsafe;

/**
 * Reads an identity hash without making one. A full collection sets aside native memory for every
 * hashed object that it moves, so the search may not hash what it meets.
 */
public final class Headers {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int LOCK_BITS = 3;
  private static final int UNLOCKED = 1;
  private static final int NOT_FOUND = -1;

  /** Zero, but not a constant: the JIT treats the header as no place for a plain read. */
  private final long offset;

  private final int shift;

  Headers() {
    offset = 0;
    int found = NOT_FOUND;
    Object first = new Object();
    Object second = new Object();
    for (int bits = 0; bits <= Integer.SIZE; bits++) {
      if (holdsHashAt(first, bits) && holdsHashAt(second, bits)) {
        found = bits;
      }
    }
    shift = found;
  }

  private boolean holdsHashAt(Object object, int bits) {
    int hash = System.identityHashCode(object);
    return ((int) (UNSAFE.getLong(object, offset) >>> bits) & Integer.MAX_VALUE) == hash;
  }

  /** The object's identity hash if it has one, and otherwise any number. */
  public int hashOf(Object object) {
    long header = UNSAFE.getLong(object, offset);
    return shift == NOT_FOUND || (header & LOCK_BITS) != UNLOCKED
        ? System.identityHashCode(object)
        : (int) (header >>> shift) & Integer.MAX_VALUE;
  }
}
