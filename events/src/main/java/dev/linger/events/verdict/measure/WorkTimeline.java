package dev.linger.events.verdict.measure;

import dev.linger.events.Generation;
import dev.linger.events.verdict.common.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;

/**
 * Counts the bytes that the application has allocated since it started up. By this clock an idle
 * night takes no time, so a leak is still seen after its load has stopped.
 *
 * <p>Start-up is left out, or all that it built would look like a leak for as long as the service
 * stays idle. It lasts until nearly all classes are loaded, and most of what has been allocated is
 * garbage.
 */
public final class WorkTimeline implements Timeline {

  private final List<Generation> points;

  private WorkTimeline(List<Generation> points) {
    this.points = points;
  }

  /**
   * Empty if the run is all start-up, or its recording has no such figures.
   *
   * @param survivors the bytes that had been allocated by a time and are still alive
   */
  public static Optional<Timeline> of(
      List<Generation> generations, LongToDoubleFunction survivors) {
    List<Generation> points = new ArrayList<>();
    for (Generation point : generations) {
      boolean startedUp =
          !points.isEmpty()
              || ((double) point.loadedClasses()
                      >= Limits.CLASSES_LOADED
                          * (double) generations.get(generations.size() - 1).loadedClasses()
                  && survivors.applyAsDouble(point.time())
                      < Limits.STILL_ALIVE * (double) point.allocated());
      if (startedUp) {
        points.add(point);
      }
    }
    return points.size() < 2 ? Optional.empty() : Optional.of(new WorkTimeline(points));
  }

  @Override
  public double reading(long time) {
    return interpolate((double) time, Generation::time, Generation::allocated);
  }

  /** Before its first point, it runs back at the pace of the wall clock on average. */
  @Override
  public long time(double reading) {
    Generation first = points.get(0);
    Generation last = points.get(points.size() - 1);
    double before = Math.max(0, (double) first.allocated() - reading);
    double pace =
        (double) (last.time() - first.time())
            / (double) Math.max(1, last.allocated() - first.allocated());
    return Math.round(
        interpolate(reading, Generation::allocated, Generation::time) - before * pace);
  }

  /** The one figure where the other, which never falls, has a value. */
  private double interpolate(
      double value, ToDoubleFunction<Generation> known, ToDoubleFunction<Generation> wanted) {
    int low = 0;
    int high = points.size() - 1;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (known.applyAsDouble(points.get(middle)) <= value) {
        low = middle;
      } else {
        high = middle;
      }
    }
    double from = known.applyAsDouble(points.get(low));
    double width = known.applyAsDouble(points.get(high)) - from;
    double share = width <= 0 ? 1 : Math.max(0, Math.min(1, (value - from) / width));
    return wanted.applyAsDouble(points.get(low)) * (1 - share)
        + wanted.applyAsDouble(points.get(high)) * share;
  }
}
