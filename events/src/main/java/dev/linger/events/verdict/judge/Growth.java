package dev.linger.events.verdict.judge;

import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Median;
import dev.linger.events.verdict.measure.Series;
import java.util.List;
import java.util.function.DoubleToLongFunction;

/**
 * What one window of a {@link Series} shows. The window is cut into quarters, so that a leak has to
 * be seen to rise four separate times. The median rise sets the pace, which a single step cannot
 * move, and bursts can.
 *
 * @param since where the window starts
 * @param until where it ends
 * @param millis its length, in which a quarter that the service spent idle counts as the median one
 * @param quarters the rise in each
 * @param bytes their sum. In growth that is otherwise even, it leaves out single large steps.
 * @param bytesPerSecond the pace that it has now
 */
public record Growth(
    Shape shape,
    long since,
    long until,
    long millis,
    List<Double> quarters,
    double bytes,
    double bytesPerSecond) {

  private static final int PARTS = 4;

  /** What a window shows, from the least like a leak to the most. */
  public enum Shape {
    /** It does not rise, or not at both ends of the window. */
    LEVEL,
    /** It has given back about as much as it has gained. */
    RELEASED,
    /** It goes on, and has gained less than the floor. */
    SMALL,
    /** It goes on, within sampling error. */
    NOISE,
    /** It is steady, and on its way to the floor. */
    EARLY,
    /** It goes on, in steps or between too few observations. */
    UNEVEN,
    /** It rose in every quarter, and has lost some of its pace. */
    SLOWING,
    /** It keeps being added to, and is not given back. */
    STEADY;

    /** Whether growth is shown, and nothing shows that it will end. */
    public boolean isRising() {
      return compareTo(EARLY) >= 0;
    }

    /** Whether it is shown to have passed the floor, and goes on. */
    public boolean isAboveFloor() {
      return compareTo(UNEVEN) >= 0;
    }

    /** Whether it is shown to have passed the floor, and to have risen in every quarter. */
    public boolean isEven() {
      return compareTo(SLOWING) >= 0;
    }
  }

  /**
   * Tests the window from {@code cuts(0)} to {@code cuts(4)} for growth of at least {@code floor}.
   */
  static Growth of(Series series, DoubleToLongFunction cuts, double floor) {
    double[] rises = quarters(series::rise, cuts, 0);
    double[] smooth = withoutSteps(series, cuts, rises);
    double[] seen = quarters((from, to) -> series.least(from, to, 0), cuts, 0);
    double[] sure =
        quarters((from, to) -> series.least(from, to, Limits.STANDARD_ERRORS / 2), cuts, 0);
    long since = cuts.applyAsLong(0);
    long until = cuts.applyAsLong(PARTS);
    long millis = Math.round(PARTS * median(quarters((from, to) -> (double) (to - from), cuts, 0)));
    double pace = median(smooth);
    boolean even =
        isEven(smooth)
            && max(smooth) <= pace * Limits.MARGIN
            && min(seen) * PARTS >= pace
            && min(sure) > 0
            && series.riseSinceLook(since, until) * Limits.MARGIN >= sum(rises);
    double[] parts = rises.clone();
    for (int i = 0; even && i < PARTS; i++) {
      // What is left of a step that took more than a moment is no growth either.
      parts[i] = smooth[i] == rises[i] ? rises[i] : Math.min(smooth[i], pace);
    }
    // Any holder fills once, so the first quarter is no evidence by itself.
    double later = sum(parts) - parts[0];
    double gained = even ? Math.min(sum(parts), later * PARTS / (PARTS - 1)) : later;
    // Any curve looks straight from close up, so half of the window before has to be quiet.
    double[] before = quarters(series::rise, cuts, -PARTS);
    boolean whole = Median.of(before) * Limits.MARGIN <= sum(parts) / PARTS;
    // Where samples also die, chance alone makes their level rise.
    boolean turnsOver = series.hasDeaths();
    boolean risesNow =
        !turnsOver
            || series.least(cuts.applyAsLong(PARTS - 1), until, Limits.STANDARD_ERRORS - 1) > 0;
    boolean goesOn =
        risesNow && Math.min(parts[0], parts[PARTS - 1]) * PARTS > sum(parts) * Limits.LEVEL;
    // The last quarter may be short of samples by chance, or the next step may be due.
    double chance = seen[PARTS - 1] - sure[PARTS - 1];
    double due = largestStep(series, cuts, PARTS - 1) - rises[PARTS - 1] * Limits.MOMENT;
    // A cache that fills gains ever fewer entries. Those of a leak can merely become smaller.
    boolean keepsPace =
        even
            && whole
            && (keepsPace(smooth, Math.max(chance, due) / 2)
                || keepsPace(quarters(series::entryRise, cuts, 0), 0));
    double errors = Limits.STANDARD_ERRORS / (turnsOver ? 1 : 2);
    boolean certain =
        even || series.least(cuts.applyAsLong(1), until, errors) >= floor * Limits.EARLY;

    Shape shape;
    if (!(even || (goesOn && whole))) {
      shape = Shape.LEVEL;
    } else if (isReleased(series, cuts, gained, millis)) {
      shape = Shape.RELEASED;
    } else if (gained < floor) {
      long within = keepsPace ? Limits.WARM_UP : Limits.FAST;
      boolean onItsWay =
          gained >= floor * Limits.EARLY && gained * (double) within >= floor * (double) millis;
      shape = even && onItsWay ? Shape.EARLY : Shape.SMALL;
    } else if (!certain) {
      shape = Shape.NOISE;
    } else {
      shape = keepsPace ? Shape.STEADY : even ? Shape.SLOWING : Shape.UNEVEN;
    }
    // A first quarter in which the growth began late is made up for.
    double atThisPace =
        shape != Shape.LEVEL
            ? Math.max(sum(parts), (sum(parts) - rises[0]) * PARTS / (PARTS - 1))
            : risesNow ? PARTS * rises[PARTS - 1] : 0;
    return new Growth(
        shape,
        since,
        until,
        millis,
        List.of(rises[0], rises[1], rises[2], rises[3]),
        sum(parts),
        atThisPace * 1000 / (double) Math.max(1, millis));
  }

  /**
   * Whether it may be one more batch. It is not if objects from every quarter have outlived a
   * release as large as any. What came and went as the run began says nothing of so long a window.
   */
  private static boolean isReleased(
      Series series, DoubleToLongFunction cuts, double gained, long millis) {
    double released = series.releasedSince(series.start() + millis / PARTS);
    return gained < released * Limits.MARGIN
        && !(series.surelyReleasedSince(cuts.applyAsLong(1)) * Limits.MARGIN >= released
            && isEven(quarters(series::survivors, cuts, 0)));
  }

  /**
   * The rises without any single step that outweighs a quarter. Before the first, there may be
   * none.
   */
  private static double[] withoutSteps(Series series, DoubleToLongFunction cuts, double[] rises) {
    double pace = median(rises);
    double[] smooth = rises.clone();
    for (int i = 0; i < PARTS; i++) {
      double step = rises[i] > pace * Limits.SLOWER ? largestStep(series, cuts, i) : 0;
      if (step > pace * Limits.SLOWER) {
        smooth[i] = Math.max(rises[i] - step + pace * Limits.MOMENT, i == 0 ? 0 : pace);
      }
    }
    return smooth;
  }

  private static double largestStep(Series series, DoubleToLongFunction cuts, int quarter) {
    double step = 0;
    for (double at = quarter; at + Limits.MOMENT <= quarter + 1; at += Limits.MOMENT / 2) {
      step =
          Math.max(step, series.rise(cuts.applyAsLong(at), cuts.applyAsLong(at + Limits.MOMENT)));
    }
    return step;
  }

  private interface Change {
    double between(long from, long to);
  }

  private static double[] quarters(Change change, DoubleToLongFunction cuts, int first) {
    double[] parts = new double[PARTS];
    for (int i = 0; i < PARTS; i++) {
      parts[i] = change.between(cuts.applyAsLong(first + i), cuts.applyAsLong(first + i + 1));
    }
    return parts;
  }

  /** Whether rises are even, and the last, with an allowance, is as large as the earlier ones. */
  private static boolean keepsPace(double[] parts, double allowance) {
    double earlier = Math.max((parts[0] + parts[1]) / 2, median(parts));
    return isEven(parts) && (parts[PARTS - 1] + allowance) * Limits.SLOWER >= earlier;
  }

  private static boolean isEven(double[] parts) {
    return min(parts) > 0 && min(parts) * Limits.MARGIN >= median(parts);
  }

  private static double sum(double[] parts) {
    return parts[0] + parts[1] + parts[2] + parts[3];
  }

  private static double min(double[] parts) {
    return Math.min(Math.min(parts[0], parts[1]), Math.min(parts[2], parts[3]));
  }

  private static double max(double[] parts) {
    return Math.max(Math.max(parts[0], parts[1]), Math.max(parts[2], parts[3]));
  }

  private static double median(double[] parts) {
    return (sum(parts) - min(parts) - max(parts)) / 2;
  }

  /** The end of the first quarter, in which the growth may not have begun yet. */
  long underWay() {
    return since + (until - since) / PARTS;
  }

  /** The longest pause of its series before it was under way. */
  long pauseBefore(Series series) {
    return series.longestPause(0, underWay(), bytes * Limits.PAUSE);
  }

  /** The longest pause since then. */
  long pauseSince(Series series) {
    return series.longestPause(underWay(), until, bytes * Limits.PAUSE);
  }

  /** How long it has gone on at that pace. A window can begin before its growth does. */
  long lasted() {
    return Math.round(1000 * bytes / bytesPerSecond);
  }
}
