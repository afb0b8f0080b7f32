package dev.linger.agent.host;

import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Holds Linger's periodic work back after it has run out of heap. Allocates nothing.
 *
 * <p>Each failed allocation stops the application for full collections. A series of them also trips
 * the JVM's GC overhead limit, which then fails an allocation of the application although there is
 * room for it.
 */
final class BackOff {
  private static final long LEAST_NANOS = 1_000_000_000;

  /** Keeps failed attempts to about a tenth of the time, however long a collection takes. */
  private static final int TIMES_THE_ATTEMPT = 10;

  private final LongSupplier nanos;
  private final BooleanSupplier hasRoom;
  private volatile long until;

  BackOff(LongSupplier nanos, BooleanSupplier hasRoom) {
    this.nanos = nanos;
    this.hasRoom = hasRoom;
    until = nanos.getAsLong();
    // Links the check now, because linking takes heap.
    var unused = hasRoom.getAsBoolean();
  }

  /** Notes that work which began at this time has just run out of heap. */
  void failed(long began) {
    long now = nanos.getAsLong();
    until = now + Math.max(LEAST_NANOS, TIMES_THE_ATTEMPT * (now - began));
  }

  boolean allowsWork() {
    return nanos.getAsLong() - until >= 0 || hasRoom.getAsBoolean();
  }
}
