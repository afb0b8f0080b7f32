package dev.linger.events.verdict;

import java.util.List;
import java.util.function.DoubleToLongFunction;

/**
 * Finds the window of a {@link Curve} that is most like a leak. Windows end at the curve's end, and
 * shrink from its whole length to seconds, so a leak is found however late in a run it begins.
 */
public final class Trend {
  /** So close together that one of them has a burst in each third, wherever the bursts lie. */
  private static final double SHRINK = 0.9;

  private final List<Timeline> timelines;
  private final long from;

  Trend(List<Timeline> timelines, long from) {
    this.timelines = timelines;
    this.from = from;
  }

  /** Looks at all that came after a time, by the wall clock. */
  public static Trend since(long from) {
    return new Trend(List.of(Timeline.WALL), from);
  }

  /** The least growth of a gauge that counts, in a JVM with this much live heap. */
  public static double gaugeFloor(double liveHeap) {
    return Model.floor(liveHeap) * Model.GAUGE_FLOORS;
  }

  /** The longest of the windows that are most like a leak. */
  public Growth in(Curve curve, double floor) {
    long start = Math.min(curve.end(), Math.max(from, curve.start()));
    Growth best = null;
    for (Timeline timeline : timelines) {
      double first = timeline.reading(start);
      double last = timeline.reading(curve.end());
      for (double length = last - first; length > 0; length *= SHRINK) {
        double third = length / 3;
        DoubleToLongFunction cuts =
            cut -> Math.min(curve.end(), timeline.time(last - (3 - cut) * third));
        if (cuts.applyAsLong(2) - cuts.applyAsLong(0) < Model.SHORTEST_RUN / 3) {
          break;
        }
        Growth growth = Growth.of(curve, cuts, floor);
        // A second clock is there to find leaks. It would only add to the doubts of the first.
        boolean better =
            (timeline == Timeline.WALL || growth.shape() == Growth.Shape.STEADY)
                && (best == null || isBetter(growth, best, floor));
        if (better
            && Growth.isSeenThreeTimes(curve, cuts, growth)
            && isWholeEpisode(curve, cuts, growth)) {
          best = growth;
        }
      }
    }
    // Without any window, a rise cannot be told from a step.
    return best != null ? best : Growth.of(curve, start, curve.end(), floor).as(Growth.Shape.STEPS);
  }

  /** Far below the floor, a short window of scattered rises says less than the whole run does. */
  private static boolean isBetter(Growth growth, Growth best, double floor) {
    return growth.shape().compareTo(best.shape()) > 0
        && growth.shape().compareTo(Growth.Shape.SMALL) >= 0
        && growth.bytes() * Model.MARGIN >= floor;
  }

  /** Any curve looks straight from close up, so a window has to cover most of its growth. */
  private boolean isWholeEpisode(Curve curve, DoubleToLongFunction cuts, Growth growth) {
    return Growth.paceBefore(curve, cut -> Math.max(from, cuts.applyAsLong(cut))) * Model.MARGIN
        <= growth.pace();
  }
}
