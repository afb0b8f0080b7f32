package dev.linger.agent.chains;

import jdk.internal.misc.Unsafe;

/**
 * Marks objects without referring to them, in four bytes each, off the heap so that a full heap
 * does not matter. A 64-bit key gives a slot and a 31-bit tag; two objects are confused about once
 * in a billion lookups.
 */
final class VisitedSet implements AutoCloseable {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** Set on an object that was met when the frontier had no room for it. */
  private static final int OWED = 1;

  private final long address;
  private final long slots;
  private long size;
  private long owed;

  VisitedSet(long bytes) {
    slots = bytes / Integer.BYTES;
    address = UNSAFE.allocateMemory(bytes);
    // In slices, because a safepoint has to wait for each call.
    for (long offset = 0; offset < bytes; offset += 1 << 18) {
      UNSAFE.setMemory(address + offset, Math.min(1 << 18, bytes - offset), (byte) 0);
    }
  }

  boolean isNearlyFull() {
    return size > slots * 7 / 8;
  }

  /** Whether some object that found no room has not been met again. */
  boolean owes() {
    return owed > 0;
  }

  /** Whether the caller should queue the object. It is marked only if there is room to. */
  boolean visit(long key, boolean room) {
    int tag = (int) key | 2;
    tag &= ~OWED;
    long slot = ((key >>> 32) * slots) >>> 32;
    while (true) {
      long at = address + slot * Integer.BYTES;
      int found = UNSAFE.getInt(at);
      if (found == 0) {
        if (size + 1 < slots) {
          size++;
          UNSAFE.putInt(at, room ? tag : tag | OWED);
          owed += room ? 0 : 1;
          return room;
        }
        return false;
      }
      if ((found & ~OWED) == tag) {
        if (found == tag || !room) {
          return false;
        }
        UNSAFE.putInt(at, tag);
        owed--;
        return true;
      }
      slot = slot + 1 == slots ? 0 : slot + 1;
    }
  }

  @Override
  public void close() {
    UNSAFE.freeMemory(address);
  }
}
