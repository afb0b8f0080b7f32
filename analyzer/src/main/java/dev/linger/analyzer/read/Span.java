package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import dev.linger.events.Emission;
import dev.linger.events.verdict.Period;
import dev.linger.events.verdict.common.Units;
import java.time.Duration;
import java.util.Optional;

/**
 * The part of each run to judge. A time counts from the run's start, or from its end if negative.
 */
public record Span(Optional<Duration> from, Optional<Duration> until) {
  public static final Span WHOLE = new Span(Optional.empty(), Optional.empty());

  Emission of(String name, Emission whole) {
    if (equals(WHOLE)) {
      return whole;
    }
    long length = whole.run().elapsed();
    long first = from.map(time -> millis(time, length)).orElse(Emission.UNKNOWN);
    long last = until.map(time -> millis(time, length)).orElse(length);
    if (Math.max(0, first) >= last) {
      throw new Refusal(
          name + ": --from and --until leave nothing of its run of " + Units.duration(length));
    }
    return new Period(first, last).of(whole);
  }

  private static long millis(Duration time, long length) {
    return Math.max(0, Math.min(length, time.toMillis() + (time.isNegative() ? length : 0)));
  }
}
