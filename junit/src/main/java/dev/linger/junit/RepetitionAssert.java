package dev.linger.junit;

import dev.linger.analyzer.format.Ink;
import dev.linger.analyzer.format.TextReport;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Units;
import java.util.List;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on code that runs again and again. See {@link LeakAssertions#assertThatRepeating}. */
public final class RepetitionAssert extends AbstractAssert<RepetitionAssert, ThrowingCallable> {
  static final int DEFAULT_TIMES = 1000;
  static final long DEFAULT_TOLERANCE = 1;

  private static final int SITES_SHOWN = 3;

  private int times = DEFAULT_TIMES;
  private long tolerance = DEFAULT_TOLERANCE;

  RepetitionAssert(ThrowingCallable code) {
    super(code, RepetitionAssert.class);
  }

  /**
   * Sets the length of the warm-up, 1,000 by default. The code runs four times as often in all. A
   * bounded cache must be full after twice this many.
   */
  public RepetitionAssert times(int repetitions) {
    if (repetitions < 1) {
      throw new IllegalArgumentException("times must be at least 1, not " + repetitions);
    }
    times = repetitions;
    return this;
  }

  /** Lets the code keep up to this many bytes for each repetition, 1 by default. */
  public RepetitionAssert tolerating(long bytesPerRepetition) {
    if (bytesPerRepetition < 0) {
      throw new IllegalArgumentException(
          "the tolerance must not be negative: " + bytesPerRepetition);
    }
    tolerance = bytesPerRepetition;
    return this;
  }

  /**
   * Runs the code, and fails if memory on or off the heap keeps growing after the warm-up. What the
   * code throws is passed on.
   */
  public RepetitionAssert doesNotLeak() {
    isNotNull();
    List<Reading> readings = new Rounds(actual, times).run();
    List<Reading.GrowingSite> leaks = Reading.leaks(readings);
    double kept = leaks.stream().mapToDouble(Reading.GrowingSite::bytesPerRepetition).sum();
    if (kept > (double) tolerance) {
      failWithMessage(
          "%nExpecting code not to leak, but in %s repetitions it kept about %s each time:%n%n%s",
          readings.get(readings.size() - 1).repetitions(),
          Units.bytes(kept),
          leaks.stream()
              .limit(SITES_SHOWN)
              .map(RepetitionAssert::describe)
              .collect(Collectors.joining("\n\n")));
    }
    return this;
  }

  private static String describe(Reading.GrowingSite leak) {
    Site site = leak.largest().site();
    return "%s each time: %s (%s)\n%s"
        .formatted(
            Units.bytes(leak.bytesPerRepetition()),
            Ink.inert(site.type()),
            site.category().label(),
            TextReport.origin(
                new Site(site.category(), site.type(), Scaffolding.strip(site.stack())),
                Scaffolding.strip(leak.largest().path())));
  }
}
