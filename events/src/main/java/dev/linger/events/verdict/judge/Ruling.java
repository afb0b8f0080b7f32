package dev.linger.events.verdict.judge;

import dev.linger.events.Run;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.measure.Series;

/**
 * What follows from one finding.
 *
 * @param reason why it is not called a leak, and what to do next
 */
public record Ruling(Verdict verdict, String reason) {
  private static final Ruling LEAK = new Ruling(Verdict.LEAK, "");

  /**
   * Rules on a finding.
   *
   * @param secondsUntilFull at the pace of its growth, or {@code -1}
   * @param startingUp whether the loading of the application's code can explain its growth
   */
  public static Ruling on(Finding finding, long secondsUntilFull, boolean startingUp, Run run) {
    Growth growth = finding.growth();
    if (finding.holding().key().soft()) {
      return healthy("Only soft references hold it.");
    }
    if (growth.shape().isRising() && !finding.isProven()) {
      return new Ruling(
          Verdict.INCONCLUSIVE,
          "It may be dead and not yet collected. Dump with gc=true or a longer cutoff.");
    }
    if (startingUp) {
      return undecided("The application is still loading its classes.", growth.millis());
    }
    long patience = patience(finding, secondsUntilFull, run);
    return switch (growth.shape()) {
      case LEVEL -> healthy("It has levelled off.");
      case RELEASED -> healthy("It also gives memory back, about as much as it has gained.");
      case SMALL -> healthy("Its growth is below the floor.");
      case NOISE -> healthy("Its rise is within the sampling error.");
      case EARLY ->
          undecided(
              "It grows steadily, and is still too small to call a leak.",
              Math.max(patience, Math.round(1000 * finding.floor() / growth.bytesPerSecond()))
                  - growth.lasted());
      case UNEVEN ->
          undecided(
              "It has been seen to rise too few times, or too unevenly, to call a leak.",
              growth.millis());
      // A lack of memory slows a program too, and leaves no room to level off in.
      case SLOWING ->
          secondsUntilFull >= 0 && secondsUntilFull * 1000 <= growth.millis() / 4
              ? LEAK
              : undecided("It is slowing down, like a cache that fills.", growth.millis());
      case STEADY ->
          growth.lasted() >= patience
              ? LEAK
              : undecided(
                  patience == Limits.WARM_UP
                      ? "It has grown slowly since the start, which may be warm-up."
                      : patience == Limits.PATIENCE
                          ? "It grows slowly, and may be a cache that fills."
                          : "It has only just begun to grow.",
                  patience - growth.lasted());
    };
  }

  /**
   * A cache that is filling looks like a leak, so steady growth is called one only when the
   * evidence is in proportion to the claim: it is fast, or it has lasted.
   */
  private static long patience(Finding finding, long secondsUntilFull, Run run) {
    long untilFull = secondsUntilFull < 0 ? Long.MAX_VALUE : secondsUntilFull * 1000;
    if (finding.growth().bytesPerSecond() * Limits.FAST / 1000 >= finding.floor()
        || untilFull <= Limits.WARM_UP) {
      // Any burst of work is fast and even for a moment, and a longer run has longer bursts.
      long burst =
          Math.max(
              Math.min(Limits.SHORTEST_RUN, run.elapsed() / 2),
              Math.round((double) run.elapsed() * Limits.BURST));
      return untilFull <= Limits.FAST ? 0 : Math.min(Limits.FAST, burst);
    }
    return run.timeline().warmup() < 0 && cameWithTheStart(finding, run)
        ? Limits.WARM_UP
        : Limits.PATIENCE;
  }

  /**
   * A later window can show the same growth. It is a new one only if the holder had rested before
   * it, and for much longer than it now does between two steps.
   */
  private static boolean cameWithTheStart(Finding finding, Run run) {
    long early = Limits.START - Math.max(0, run.timeline().startedAt() - run.jvm().startedAt());
    Growth growth = finding.growth();
    Series series = finding.series();
    return growth.since() < early
        || (early > 0 && growth.pauseBefore(series) < growth.pauseSince(series) * Limits.MARGIN);
  }

  private static Ruling healthy(String reason) {
    return new Ruling(Verdict.HEALTHY, reason);
  }

  private static Ruling undecided(String reason, long millis) {
    return new Ruling(
        Verdict.INCONCLUSIVE,
        reason + " Run for another " + Units.duration(Math.max(Limits.SHORTEST_RUN, millis)) + ".");
  }
}
