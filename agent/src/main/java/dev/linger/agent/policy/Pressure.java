package dev.linger.agent.policy;

/**
 * Watches one kind of memory for nearing its limit. It warns early enough for a dump to finish, and
 * again only when half of the remaining room has gone.
 */
public final class Pressure {
  private static final double HIGH = 0.75;
  private static final double LAST_WARNING = 0.96;

  /** Memory that would run out this soon is under pressure however much is left. */
  private static final long LEAD_MILLIS = 3_000;

  private static final double LEAST_FOR_FORECAST = 0.35;
  private static final long TREND_MILLIS = 500;
  private static final long REARM_MILLIS = 600_000;

  private double next = HIGH;
  private boolean forecast;
  private long warnedAt;
  private long trendStart = -1;
  private double trendLevel;

  /** Whether to dump now. A limit or a use below zero is not known. */
  public boolean isRising(long now, long used, long limit) {
    if (used < 0 || limit <= 0) {
      return false;
    }
    double level = (double) used / (double) limit;
    if (level < HIGH && now - warnedAt > REARM_MILLIS) {
      next = HIGH;
      forecast = false;
    }
    boolean soon = false;
    if (trendStart < 0 || (now - trendStart >= TREND_MILLIS && level != trendLevel)) {
      double perMilli = trendStart < 0 ? 0 : (level - trendLevel) / (double) (now - trendStart);
      soon = !forecast && level >= LEAST_FOR_FORECAST && level + perMilli * LEAD_MILLIS >= 1;
      trendStart = now;
      trendLevel = level;
    }
    boolean high = level >= next && next < LAST_WARNING;
    if (high) {
      next = (1 + level) / 2;
    }
    if (high || soon) {
      forecast = true;
      warnedAt = now;
    }
    return high || soon;
  }
}
