package dev.linger.agent.host;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Milliseconds of sampling. It stands still while suspended, so a pause is no break in a leak. */
public final class Clock {
  static final int MOST_PAUSES = 256;

  private final LongSupplier nanos;
  private final LongSupplier epochMillis;
  private final long startedAt;
  private final List<Resumption> resumptions = new ArrayList<>();
  private volatile long origin;
  private volatile long pausedAt = -1;

  private record Resumption(long sampled, long epochMillis) {
    /** How far the time of day is ahead of the sampling time from here on. */
    long lead() {
      return epochMillis - sampled;
    }
  }

  public Clock() {
    this(System::nanoTime, System::currentTimeMillis);
  }

  public Clock(LongSupplier nanos, LongSupplier epochMillis) {
    this.nanos = nanos;
    this.epochMillis = epochMillis;
    startedAt = epochMillis.getAsLong();
    origin = nanos.getAsLong();
  }

  public long startedAt() {
    return startedAt;
  }

  public long now() {
    long paused = pausedAt;
    return paused >= 0 ? paused : (nanos.getAsLong() - origin) / 1_000_000;
  }

  public synchronized void pause() {
    pausedAt = now();
  }

  public synchronized void resume() {
    long sampled = pausedAt;
    if (sampled >= 0) {
      origin = nanos.getAsLong() - sampled * 1_000_000;
      pausedAt = -1;
      resumptions.add(new Resumption(sampled, epochMillis.getAsLong()));
      if (resumptions.size() > MOST_PAUSES) {
        resumptions.remove(shortestPause());
      }
    }
  }

  /** Forgetting it shifts only the times until the next pause, and by the least. */
  private int shortestPause() {
    int shortest = 0;
    long least = Long.MAX_VALUE;
    for (int i = 0; i < resumptions.size() - 1; i++) {
      long length =
          resumptions.get(i).lead() - (i == 0 ? startedAt : resumptions.get(i - 1).lead());
      if (length < least) {
        least = length;
        shortest = i;
      }
    }
    return shortest;
  }

  /** The pauses in the form of {@code Run.resumptions}. One that goes on counts until now. */
  public synchronized List<Long> resumptions() {
    List<Long> pairs = new ArrayList<>();
    for (Resumption resumption : resumptions) {
      pairs.add(resumption.sampled);
      pairs.add(resumption.epochMillis);
    }
    if (pausedAt >= 0) {
      pairs.add(pausedAt);
      pairs.add(epochMillis.getAsLong());
    }
    return pairs;
  }
}
