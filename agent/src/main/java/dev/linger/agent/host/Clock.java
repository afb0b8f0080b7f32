package dev.linger.agent.host;

/** Milliseconds of sampling. It stands still while suspended, so a pause is no break in a leak. */
public final class Clock {
  private final long startedAt = System.currentTimeMillis();
  private volatile long origin = System.nanoTime();
  private volatile long pausedAt = -1;

  public long startedAt() {
    return startedAt;
  }

  public long now() {
    long paused = pausedAt;
    return paused >= 0 ? paused : (System.nanoTime() - origin) / 1_000_000;
  }

  public void pause() {
    pausedAt = now();
  }

  public void resume() {
    origin = System.nanoTime() - now() * 1_000_000;
    pausedAt = -1;
  }
}
