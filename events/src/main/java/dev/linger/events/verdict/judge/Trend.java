package dev.linger.events.verdict.judge;

import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.measure.Series;
import dev.linger.events.verdict.measure.Timeline;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleToLongFunction;

/**
 * Finds the window of a {@link Series} that is most like a leak. Windows end at the series' end,
 * and shrink from its whole length to seconds, so a leak is found however late in a run it begins.
 *
 * @param timelines the clocks by which windows are cut, the wall clock first
 * @param from growth before this time is ignored
 */
public record Trend(List<Timeline> timelines, long from) {
  /** Looks at all that came after a time, by the wall clock. */
  public static Trend since(long from) {
    return new Trend(List.of(Timeline.WALL), from);
  }

  /** Of the windows that are most like a leak, the one with the most growth. */
  public Growth in(Series series, double floor) {
    long start = Math.min(series.end(), Math.max(from, series.start()));
    Growth best = null;
    for (Timeline timeline : timelines) {
      if (best != null && best.shape() == Growth.Shape.STEADY) {
        break;
      }
      double last = timeline.reading(series.end());
      for (double length = last - timeline.reading(start); ; length *= Limits.SHRINK) {
        double quarter = length / 4;
        DoubleToLongFunction cuts =
            cut ->
                cut == 4
                    ? series.end()
                    : Math.max(
                        start, Math.min(series.end(), timeline.time(last - (4 - cut) * quarter)));
        if (best != null
            && (cuts.applyAsLong(2) - cuts.applyAsLong(0) < Limits.SHORTEST_RUN / 4
                || series.rise(cuts.applyAsLong(0), series.end()) < floor * Limits.FOLLOWED)) {
          break;
        }
        Growth growth = Growth.of(series, cuts, floor);
        // A second clock is there to find leaks. It would only add to the doubts of the first.
        if (best == null
            || (isBetter(growth, best)
                && (timeline == Timeline.WALL || growth.shape() == Growth.Shape.STEADY))) {
          best = growth;
        }
      }
    }
    return Objects.requireNonNull(best);
  }

  private static boolean isBetter(Growth growth, Growth best) {
    return growth.shape() == best.shape()
        ? growth.bytes() > best.bytes()
        : growth.shape().compareTo(best.shape()) > 0;
  }
}
