package dev.linger.events.verdict.measure;

import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.group.History;
import java.util.Arrays;

/**
 * What some samples say about a level.
 *
 * @param survivors the part that is still alive at the end
 * @param lasting the sampling variance of that part, which later levels share
 * @param passing the variance of the rest
 */
record Sampled(Curve bytes, Curve survivors, Curve lasting, Curve passing, boolean hasDeaths) {
  static final Sampled NONE = of(new History(0), new long[1]);

  static Sampled of(History history, long[] times) {
    History.Level[] levels = new History.Level[times.length];
    for (int i = 0; i < times.length; i++) {
      levels[i] = history.at(times[i]);
    }
    return new Sampled(
        new Curve(times, i -> levels[i].bytes()),
        new Curve(times, i -> levels[i].survivors()),
        new Curve(times, i -> levels[i].lasting()),
        new Curve(times, i -> levels[i].passing()),
        Lists.any(Arrays.asList(levels), level -> level.passing() > 0));
  }

  /** The lower bound of the rise between two times, at so many standard errors. */
  double least(long from, long to, double errors) {
    return bytes.seen(to) - bytes.seen(from) - errors * Math.sqrt(variance(from, to));
  }

  /** The sampling variance of the change between two times. */
  double variance(long from, long to) {
    return Math.abs(lasting.level(to) - lasting.level(from)) + passing(from, to);
  }

  /** The part of that variance which is due to samples that have died. */
  double passing(long from, long to) {
    return passing.level(from) + passing.level(to);
  }
}
