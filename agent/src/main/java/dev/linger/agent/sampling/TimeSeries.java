package dev.linger.agent.sampling;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bounded time series that thins itself, so that it always spans the whole run. */
public final class TimeSeries<T> {
  private static final int CAPACITY = 256;

  private final List<T> points = new ArrayList<>();
  private @Nullable T latest;
  private long stride = 1;
  private long offered;

  public void add(T point) {
    latest = point;
    if (offered++ % stride == 0) {
      points.add(point);
      latest = null;
    }
    if (points.size() > CAPACITY) {
      for (int i = CAPACITY - 1; i > 0; i -= 2) {
        points.remove(i);
      }
      stride *= 2;
    }
  }

  /** The points, from the first ever added to the last. */
  public List<T> snapshot() {
    List<T> all = new ArrayList<>(points);
    if (latest != null) {
      all.add(latest);
    }
    return all;
  }
}
