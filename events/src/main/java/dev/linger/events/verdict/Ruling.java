package dev.linger.events.verdict;

import dev.linger.events.Run;

/**
 * What follows from one holder's growth.
 *
 * @param reason why it is not called a leak, as a sentence
 */
record Ruling(Verdict verdict, String reason) {
  static final Ruling LEAK = new Ruling(Verdict.LEAK, "");

  /**
   * A cache that is filling looks like a leak, so steady growth is called one only when the
   * evidence is in proportion to the claim: it is fast, or it has lasted.
   *
   * @param secondsUntilFull at the pace of the growth, or {@code -1}
   */
  static Ruling on(Growth growth, double floor, long secondsUntilFull, Run run) {
    return switch (growth.shape()) {
      case STEPS -> healthy("It grew in one or two steps, and not steadily.");
      case LEVELLING_OFF -> healthy("It has levelled off.");
      case SMALL -> healthy("Its growth is below the floor.");
      case NOISE -> healthy("Its rise is within the sampling error.");
      case RELEASED -> healthy("It also gives memory back, about as much as it has gained.");
      case UNWITNESSED ->
          undecided("Too few collections saw it earlier to rule out a batch. Run for longer.");
      case SLOWING -> undecided("It is slowing down, like a cache that fills. Run for longer.");
      case STEADY -> {
        boolean urgent =
            growth.bytesPerSecond() * Model.FAST / 1000 >= floor
                || (secondsUntilFull >= 0 && secondsUntilFull <= Model.WARM_UP / 1000);
        long uptime = Math.max(0, run.startedAt() - run.jvmStartedAt()) + growth.since();
        boolean sinceStart = run.warmup() < 0 && uptime < Model.PATIENCE;
        long needed = sinceStart ? Model.WARM_UP : Model.PATIENCE;
        yield urgent || growth.millis() >= needed
            ? LEAK
            : undecided(
                (sinceStart
                        ? "It has grown slowly since the start, which may be warm-up."
                        : "It grows slowly, and may be a cache that fills.")
                    + " It is called a leak once it has gone on for "
                    + Units.duration(needed)
                    + ".");
      }
    };
  }

  static Ruling healthy(String reason) {
    return new Ruling(Verdict.HEALTHY, reason);
  }

  static Ruling undecided(String reason) {
    return new Ruling(Verdict.INCONCLUSIVE, reason);
  }
}
