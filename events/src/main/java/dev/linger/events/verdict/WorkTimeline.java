package dev.linger.events.verdict;

import dev.linger.events.Generation;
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
final class WorkTimeline implements Timeline {
  private static final double CLASSES_LOADED = 0.9;
  private static final double STILL_ALIVE = 0.25;

  private final List<Generation> points;

  private WorkTimeline(List<Generation> points) {
    this.points = points;
  }

  /**
   * Empty if the run is all start-up, or its recording has no such figures.
   *
   * @param survivors the bytes that had been allocated by a time and are still alive
   */
  static Optional<Timeline> of(List<Generation> generations, LongToDoubleFunction survivors) {
    List<Generation> points = new ArrayList<>();
    for (Generation point : generations) {
      boolean startedUp =
          !points.isEmpty()
              || ((double) point.loadedClasses()
                      >= CLASSES_LOADED
                          * (double) generations.get(generations.size() - 1).loadedClasses()
                  && survivors.applyAsDouble(point.time())
                      < STILL_ALIVE * (double) point.allocated());
      if (startedUp) {
        points.add(point);
      }
    }
    return points.size() < 2 ? Optional.empty() : Optional.of(new WorkTimeline(points));
  }

  @Override
  public double reading(long time) {
    return interpolate(points, (double) time, Generation::time, Generation::allocated);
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
        interpolate(points, reading, Generation::allocated, Generation::time) - before * pace);
  }

  /**
   * The one figure where the other, which never falls, has a value. There is at least one point.
   */
  static double interpolate(
      List<Generation> points,
      double value,
      ToDoubleFunction<Generation> known,
      ToDoubleFunction<Generation> wanted) {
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
