package dev.linger.events.verdict;

import static dev.linger.events.verdict.Model.MARGIN;

import java.util.Collections;
import java.util.List;
import java.util.function.DoubleToLongFunction;
import java.util.function.LongToDoubleFunction;

/**
 * The test for growth, on one window of a {@link Curve}. The agent, the reports, the JDK's own
 * recordings and the JUnit module all use it.
 *
 * <p>The window is cut into thirds, and each is credited with the rise of what is kept. The median
 * of the three sets the pace, so that a single step cannot move it, and bursts can.
 *
 * @param since where the window starts
 * @param until where it ends
 * @param millis its length, in which a third that the service spent idle counts as the median one
 * @param thirds the rise in each third
 * @param bytes their sum, in which a third with a large step counts as the median one
 * @param standardErrors how many times its sampling error the rise after the first third is
 * @param released the largest fall of the level, at any time
 */
public record Growth(
    Shape shape,
    long since,
    long until,
    long millis,
    List<Double> thirds,
    double bytes,
    double standardErrors,
    double released) {

  /** Growth that loses this factor in a third would halve within the window. */
  private static final double SLOWER = Math.sqrt(MARGIN);

  /** What a window shows, from the least like a leak to the most. */
  public enum Shape {
    /** It rose in only one or two thirds. */
    STEPS,
    /** It hardly rose in the last third. */
    LEVELLING_OFF,
    /** It rose in every third, by less than the floor. */
    SMALL,
    /** It rose in every third, within sampling error. */
    NOISE,
    /** It rose in every third, but has released as much before. */
    RELEASED,
    /** It rose in every third, but too little was seen before to rule out a batch. */
    UNWITNESSED,
    /** It rose in every third, and has lost some of its pace. */
    SLOWING,
    /** It keeps being added to, and is not given back. */
    STEADY;

    /** Whether growth is shown, and nothing shows that it will end. */
    public boolean isRising() {
      return compareTo(UNWITNESSED) >= 0;
    }
  }

  /** Tests the window from one time to another, for growth of at least {@code floor}. */
  public static Growth of(Curve curve, long since, long until, double floor) {
    return of(curve, third -> since + Math.round((double) (until - since) * third / 3), floor);
  }

  /** The same for a window that starts at {@code cuts(0)} and ends at {@code cuts(3)}. */
  static Growth of(Curve curve, DoubleToLongFunction cuts, double floor) {
    long since = cuts.applyAsLong(0);
    long until = cuts.applyAsLong(3);
    double[] rises = rises(time -> curve.kept(time).bytes(), cuts, 0);
    double pace = median(rises);
    double bytes = 0;
    for (double rise : rises) {
      bytes += rise > MARGIN * pace ? pace : rise;
    }
    double errors = standardErrors(curve, cuts, rises);
    double released = curve.releasedSince(curve.start());
    double first = withoutStep(curve, cuts, rises, 0);
    Shape rising = Math.max(first, pace) > SLOWER * rises[2] ? Shape.SLOWING : Shape.STEADY;
    Shape shape;
    if (!isEven(rises)) {
      shape =
          rises[2] < Math.min(rises[0], rises[1]) || rises[2] == 0
              ? Shape.LEVELLING_OFF
              : Shape.STEPS;
    } else if (withoutStep(curve, cuts, rises, 2) > MARGIN * pace) {
      // The growth began or sped up late in the window, and a shorter one has its true pace.
      shape = Shape.STEPS;
    } else if (bytes < floor) {
      shape = Shape.SMALL;
    } else if (errors < Model.STANDARD_ERRORS) {
      shape = Shape.NOISE;
    } else if (Math.max(first, withoutStep(curve, cuts, rises, 1)) > MARGIN * pace
        || (rising == Shape.SLOWING && 3 * rises[2] < floor)) {
      shape = Shape.LEVELLING_OFF;
    } else if (outlivesReleases(curve, cuts, released)) {
      shape = rising;
    } else if (bytes < MARGIN * released) {
      shape = Shape.RELEASED;
    } else {
      shape = isWitnessed(curve, cuts, released / bytes) ? rising : Shape.UNWITNESSED;
    }
    long millis = Math.round(3 * median(rises(time -> (double) time, cuts, 0)));
    return new Growth(
        shape,
        since,
        until,
        millis,
        List.of(rises[0], rises[1], rises[2]),
        bytes,
        errors,
        released);
  }

  /** The median rise in the thirds of the window before, each counted when it was seen. */
  static double paceBefore(Curve curve, DoubleToLongFunction cuts) {
    return median(rises(curve::seen, cuts, -3));
  }

  /**
   * Between readings that lie far apart, a step looks like a slope. So the rise has to be seen
   * three times: in each third, or in three separate gaps that all keep the pace.
   */
  static boolean isSeenThreeTimes(Curve curve, DoubleToLongFunction cuts, Growth growth) {
    return isSeenInEachThird(curve, cuts, growth) || keepsPaceInEachGap(curve, growth);
  }

  /** Gaps that are shorter than a moment, which is an eighth of a third, are joined to the next. */
  private static boolean keepsPaceInEachGap(Curve curve, Growth growth) {
    long third = (growth.until - growth.since) / 3;
    int gaps = 0;
    for (long from = growth.since; from + third / 8 < growth.until; gaps++) {
      long to = Math.min(growth.until, curve.nextPoint(from + third / 8));
      double rise = curve.kept(to).bytes() - curve.kept(from).bytes();
      double due = growth.pace() * (double) (to - from) / (double) Math.max(1, third);
      if (to <= from || rise * SLOWER < due || rise > SLOWER * due) {
        return false;
      }
      from = to;
    }
    return gaps >= 3;
  }

  private static boolean isSeenInEachThird(Curve curve, DoubleToLongFunction cuts, Growth growth) {
    double[] seen = rises(curve::seen, cuts, 0);
    for (int i = 0; i < seen.length; i++) {
      if (seen[i] * MARGIN < Math.min(growth.pace(), growth.thirds.get(i))) {
        return false;
      }
    }
    return true;
  }

  private static double[] rises(LongToDoubleFunction level, DoubleToLongFunction cuts, int first) {
    double[] rises = new double[3];
    for (int i = 0; i < rises.length; i++) {
      rises[i] =
          level.applyAsDouble(cuts.applyAsLong(first + i + 1))
              - level.applyAsDouble(cuts.applyAsLong(first + i));
    }
    return rises;
  }

  private static double median(double[] three) {
    return Math.max(Math.min(three[0], three[1]), Math.min(Math.max(three[0], three[1]), three[2]));
  }

  private static boolean isEven(double[] rises) {
    double least = Math.min(rises[0], Math.min(rises[1], rises[2]));
    return least > 0 && least * MARGIN >= median(rises);
  }

  /** The first third is no evidence, since any holder fills once. Nor is a step. */
  private static double standardErrors(Curve curve, DoubleToLongFunction cuts, double[] rises) {
    double most = MARGIN * median(rises);
    Curve.Level from = curve.kept(cuts.applyAsLong(rises[1] > most ? 2 : 1));
    Curve.Level to = curve.kept(cuts.applyAsLong(rises[2] > most ? 2 : 3));
    return (to.bytes() - from.bytes()) / to.errorSince(from);
  }

  /** The rise in a third, less any single step that outweighs a whole third. */
  private static double withoutStep(Curve curve, DoubleToLongFunction cuts, double[] rises, int i) {
    double step = curve.largestStep(cuts.applyAsLong(i), cuts.applyAsLong(i + 1));
    return rises[i] - (step > SLOWER * median(rises) ? step : 0);
  }

  /** Whether the window has releases as large as any, and survivors from all of its thirds. */
  private static boolean outlivesReleases(Curve curve, DoubleToLongFunction cuts, double released) {
    return released > 0
        && curve.releasedSince(cuts.applyAsLong(1)) * MARGIN >= released
        && isEven(rises(time -> curve.level(time).survivors(), cuts, 0));
  }

  /**
   * Whether earlier batches of this size would have been seen. Each observation catches a batch at
   * a random point, so the chance that all of them saw at most a share of it is that share to the
   * power of their number.
   */
  private static boolean isWitnessed(Curve curve, DoubleToLongFunction cuts, double share) {
    long since = cuts.applyAsLong(0);
    boolean roomForABatch = cuts.applyAsLong(-3) > 0;
    double observations = curve.observations(cuts.applyAsLong(-9), since);
    return !roomForABatch
        || Math.pow(share, observations)
            <= Math.exp(-Model.STANDARD_ERRORS * Model.STANDARD_ERRORS / 2);
  }

  /** The rise in the median third. */
  double pace() {
    return median(new double[] {thirds.get(0), thirds.get(1), thirds.get(2)});
  }

  /** Whether the service was idle for half of the window or more. */
  boolean isMostlyIdle() {
    return millis * MARGIN <= (double) (until - since);
  }

  /** What searches saw from the start of this window, or from their first, to their last. */
  Growth asCountedIn(Curve counted) {
    return of(counted, Math.max(since, counted.start()), counted.end(), 0);
  }

  /** Whether an earlier third, with any steps in it, rose clearly more than the last. */
  boolean hasSlowerLastThird() {
    return Math.max(thirds.get(0), thirds.get(1)) > SLOWER * thirds.get(2);
  }

  /** The pace that it has now. A first third in which the growth began late is made up for. */
  public double bytesPerSecond() {
    double rise =
        shape.compareTo(Shape.SMALL) < 0
            ? 3 * thirds.get(2)
            : bytes + Math.max(0, pace() - thirds.get(0));
    return rise * 1000 / (double) Math.max(1, millis);
  }

  /** The most that steady growth can have added, as far as this window shows. */
  double steadyPart() {
    return shape.compareTo(Shape.SMALL) < 0 ? 3 * Collections.min(thirds) : bytes;
  }

  /** With another holder's rises in the same window added. */
  Growth plus(Growth other) {
    List<Double> sums =
        List.of(
            thirds.get(0) + other.thirds.get(0),
            thirds.get(1) + other.thirds.get(1),
            thirds.get(2) + other.thirds.get(2));
    return new Growth(
        shape, since, until, millis, sums, bytes + other.bytes, standardErrors, released);
  }

  /** The same window, shown by other evidence to have this shape. */
  Growth as(Shape other) {
    return new Growth(other, since, until, millis, thirds, bytes, standardErrors, released);
  }
}
