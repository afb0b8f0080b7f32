package dev.linger.agent.chains;

import java.time.Duration;
import java.util.function.LongSupplier;

/** When a search has to end. The last part of its time is kept for sampling what is left. */
final class Deadline {
  private static final int SAMPLING_SHARE = 8;

  private final LongSupplier nanos;
  private final long start;
  private volatile long allowed;

  Deadline(LongSupplier nanos, Duration time) {
    this.nanos = nanos;
    start = nanos.getAsLong();
    allowed = time.toNanos();
  }

  long elapsed() {
    return nanos.getAsLong() - start;
  }

  boolean isNear() {
    long all = allowed;
    return elapsed() >= all - all / SAMPLING_SHARE;
  }

  boolean hasPassed() {
    return elapsed() >= allowed;
  }

  /** Ends the search now. Any thread may call this. */
  void expire() {
    allowed = 0;
  }
}
