package dev.linger.events.heap.walk;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** When a search has to end. The last part of its time is kept for sampling what is left. */
public final class Deadline {
  private static final int SAMPLING_SHARE = 8;

  private final LongSupplier nanos;
  private final long start;
  private final long allowed;
  private final BooleanSupplier hurried;

  public Deadline(LongSupplier nanos, Duration time, BooleanSupplier hurried) {
    this.hurried = hurried;
    this.nanos = nanos;
    start = nanos.getAsLong();
    allowed = time.toNanos();
  }

  public long elapsed() {
    return nanos.getAsLong() - start;
  }

  boolean isNear() {
    return elapsed() >= allowed - allowed / SAMPLING_SHARE || hurried.getAsBoolean();
  }

  public boolean hasPassed() {
    return elapsed() >= allowed || hurried.getAsBoolean();
  }
}
