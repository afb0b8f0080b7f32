package dev.linger.agent.policy;

/**
 * Keeps the recording on disk under a minute old. It goes by the wall clock, in milliseconds from
 * any origin, since native memory is tracked while sampling is suspended too.
 */
public final class CheckpointSchedule {
  /** The other half of the minute is for a search that is under way, and for a starved machine. */
  private static final long PERIOD = 30_000;

  /** Searches are rare while nothing grows, and writing is then most of what Linger costs. */
  private static final long CALM_PERIOD = 45_000;

  private final boolean enabled;
  private long lastWrite;
  private long lastSearchWritten;
  private boolean anyWritten;

  public CheckpointSchedule(boolean enabled, long now) {
    this.enabled = enabled;
    lastWrite = now;
    lastSearchWritten = now;
  }

  public boolean isDue(long now, boolean calm) {
    return enabled && now - lastWrite >= (calm ? CALM_PERIOD : PERIOD);
  }

  /** A search knows more than a checkpoint, so one is worth writing although the file is recent. */
  public boolean wantsSearchWritten(long now) {
    return enabled && now - lastSearchWritten >= PERIOD;
  }

  public boolean isAnyWritten() {
    return anyWritten;
  }

  /** Notes a write, or an attempt that is not worth repeating at once. */
  public void written(long now, boolean afterSearch) {
    anyWritten = true;
    lastWrite = now;
    lastSearchWritten = afterSearch ? now : lastSearchWritten;
  }
}
