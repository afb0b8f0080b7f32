package dev.linger.agent.host;

import java.util.function.LongSupplier;

/** Spaces out work whose cost grows with the process, so that it takes a thousandth of the time. */
public final class Paced {
  private static final int REST = 1_000;
  private static final int HURRY = 20;

  /** A thread that loses the processor for a moment must not put the work off for long. */
  private static final long LONGEST_REST_NANOS = 60_000_000_000L;

  private final LongSupplier nanoTime;
  private final long shortestRestNanos;
  private long doneAt;
  private long rest;
  private long startedAt;
  private long lastCost;

  public Paced(LongSupplier nanoTime, long shortestRestMillis) {
    this.nanoTime = nanoTime;
    this.shortestRestNanos = shortestRestMillis * 1_000_000;
    this.doneAt = nanoTime.getAsLong();
  }

  /** Whether to do the work now. If so, call {@link #done} after it. */
  public boolean begin() {
    return begin(false);
  }

  /** While the work is urgent, it may take a fiftieth of the time. */
  public boolean begin(boolean urgent) {
    startedAt = nanoTime.getAsLong();
    return startedAt - doneAt >= (urgent ? Math.max(shortestRestNanos, rest / HURRY) : rest);
  }

  /** It goes by the cheaper of the last two runs, as one alone may have been slow by chance. */
  public void done() {
    long now = nanoTime.getAsLong();
    long cost = Math.min(lastCost, now - startedAt);
    lastCost = now - startedAt;
    doneAt = now;
    rest = Math.max(shortestRestNanos, Math.min(LONGEST_REST_NANOS, cost * REST));
  }
}
