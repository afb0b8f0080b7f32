package dev.linger.agent.source.bytecode;

import dev.linger.agent.source.Survivor;

/** A time of dense sampling with every point on, after the heap grew more than samples explain. */
final class DenseSamplingWindow {
  static final long MILLIS = 20_000;

  /** A window whose survivors weigh this much has found something. */
  static final double NOTABLE_BYTES = 1 << 20;

  /** With every point on already, the window has only to sample more densely for a while. */
  private static final long SHORT_MILLIS = 3_000;

  /** By then a leak has a long enough history for ordinary sampling to follow it. */
  private static final long LONGEST_MILLIS = 300_000;

  private final QuietPoints quiet;
  private final long start;
  private long end;

  /** Wakes the quiet points. */
  DenseSamplingWindow(long now, QuietPoints quiet) {
    this.quiet = quiet;
    start = now;
    end = now + (quiet.count() == 0 ? SHORT_MILLIS : MILLIS);
    quiet.wake(now, point -> true);
  }

  long start() {
    return start;
  }

  /**
   * Whether the window stays open. When its time is up, it is extended if it has found survivors.
   */
  boolean staysOpen(long now, Iterable<? extends Survivor> survivors) {
    if (now > end && findsSurvivors(now, survivors)) {
      end = now + MILLIS;
    }
    return now <= end;
  }

  /**
   * Whether points that once made only garbage are keeping memory. If they keep few of their
   * objects, ordinary sampling would seldom hit one, and a young leak would seem to have stopped.
   */
  private boolean findsSurvivors(long now, Iterable<? extends Survivor> survivors) {
    if (now - start < MILLIS || now - start >= LONGEST_MILLIS) {
      return false;
    }
    double kept = 0;
    for (Survivor sample : survivors) {
      boolean recent = sample.bornAt() >= start + (now - start) / 4;
      kept +=
          recent && sample.isProven() && quiet.wasEverQuiet(sample.origin()) ? sample.weight() : 0;
    }
    return kept >= NOTABLE_BYTES;
  }
}
