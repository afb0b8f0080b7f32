package dev.linger.events.verdict.group;

import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The live bytes of one holder or site as a function of time. */
public final class History {
  private final long now;
  private final List<Sample> live = new ArrayList<>();
  private final List<Share<Sample>> unreached = new ArrayList<>();
  private final List<Share<Turnover>> rows = new ArrayList<>();
  private final Map<Long, Grid> grids = new HashMap<>();

  /**
   * A level and its uncertainty.
   *
   * @param survivors the part that is still alive at the end
   * @param lasting the sampling variance of that part, which later levels share
   * @param passing the variance of the rest
   */
  public record Level(double bytes, double survivors, double lasting, double passing) {}

  private record Share<T>(T of, double share) {}

  /** Bytes that have since died, and their variance, at each multiple of one period. */
  private static final class Grid {
    double[] bytes = {0};
    double[] variance = {0};
  }

  public History(long now) {
    this.now = now;
  }

  /** Adds a live sample whole, or the given share of one that has gone. */
  public void add(Sample sample, double share) {
    if (sample.isLive()) {
      live.add(sample);
    } else if (sample.liveness() == Sample.Liveness.UNREACHED) {
      unreached.add(new Share<>(sample, share));
    }
  }

  public void add(Turnover row, double share) {
    rows.add(new Share<>(row, share));
    Grid grid = grids.computeIfAbsent(row.period(), period -> new Grid());
    int periods = Math.min(row.born().size(), Math.min(row.died().size(), row.variance().size()));
    if (grid.bytes.length <= periods) {
      grid.bytes = Arrays.copyOf(grid.bytes, periods + 1);
      grid.variance = Arrays.copyOf(grid.variance, periods + 1);
    }
    double level = 0;
    for (int i = 0; i < periods; i++) {
      level += (double) (row.born().get(i) - row.died().get(i));
      grid.bytes[i + 1] += Math.max(0, level) * share;
      grid.variance[i + 1] += (double) row.variance().get(i) * share;
    }
  }

  public void addAll(History other) {
    live.addAll(other.live);
    unreached.addAll(other.unreached);
    other.rows.forEach(row -> add(row.of(), row.share()));
  }

  /** The part from some sites. */
  History of(Predicate<Site> wanted) {
    History part = new History(now);
    part.live.addAll(Lists.filter(live, sample -> wanted.test(sample.site())));
    part.unreached.addAll(Lists.filter(unreached, gone -> wanted.test(gone.of().site())));
    Lists.filter(rows, row -> wanted.test(row.of().site()))
        .forEach(row -> part.add(row.of(), row.share()));
    return part;
  }

  public List<Sample> live() {
    return live;
  }

  /** The bytes that a site gave birth to and that have died, by time of birth. */
  public NavigableMap<Long, Double> deadBirths(Site site) {
    NavigableMap<Long, Double> births = new TreeMap<>();
    for (Share<Turnover> share : rows) {
      Turnover row = share.of();
      for (int i = 0; row.site().equals(site) && i < row.born().size(); i++) {
        if (row.born().get(i) > 0) {
          births.merge(
              i * row.period() + row.period() / 2, (double) row.born().get(i), Double::sum);
        }
      }
    }
    for (Share<Sample> share : unreached) {
      if (share.of().site().equals(site)) {
        births.merge(share.of().bornAt(), (double) share.of().weight(), Double::sum);
      }
    }
    return births;
  }

  public Level at(long time) {
    double bytes = 0;
    double lasting = 0;
    double passing = 0;
    for (Sample sample : live) {
      if (sample.bornAt() <= time || time >= now) {
        bytes += (double) sample.weight();
        lasting += sample.variance();
      }
    }
    double survivors = bytes;
    for (Share<Sample> gone : unreached) {
      if (gone.of().bornAt() <= time && time < Math.min(now, gone.of().goneAt())) {
        double weight = (double) gone.of().weight();
        bytes += weight * gone.share();
        passing += weight * weight * gone.share();
      }
    }
    for (Map.Entry<Long, Grid> grid : grids.entrySet()) {
      bytes += between(grid.getValue().bytes, grid.getKey(), time);
      passing += between(grid.getValue().variance, grid.getKey(), time);
    }
    return new Level(bytes, survivors, lasting, passing);
  }

  /** Interpolates on a grid. What has died counts for nothing now, so the last point is zero. */
  private double between(double[] values, long period, long time) {
    int index = (int) Math.min(time / Math.max(1, period), values.length);
    if (time >= now || index >= values.length) {
      return 0;
    }
    long from = index * period;
    long to = Math.min(now, from + period);
    double next = to < now && index + 1 < values.length ? values[index + 1] : 0;
    return values[index]
        + (next - values[index]) * (double) (time - from) / (double) Math.max(1, to - from);
  }
}
