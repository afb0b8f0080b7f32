package dev.linger.events.verdict.judge;

import dev.linger.events.Holder;
import dev.linger.events.Sample;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Median;
import dev.linger.events.verdict.group.Holding;
import dev.linger.events.verdict.measure.Series;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/**
 * One holder, or several that one bug fills, with the window in which it is most like a leak.
 *
 * @param parts each of its holders by itself, if it has several
 * @param floor the least growth that is a leak, in the units of its series
 */
public record Finding(
    Holding holding, Series series, Growth growth, double floor, List<Finding> parts) {

  /** Its holders, of which it may itself be the only one. */
  public List<Finding> holders() {
    return parts.isEmpty() ? List.of(this) : parts;
  }

  /**
   * Its pace in another finding's window, but for the first quarter, in floors. Holders that share
   * objects take them from each other in steps, so the pace lies between the mean and the median,
   * of which {@code bound} chooses one. A bare root names no field to cut, and often only sees the
   * objects, as a timer's thread does. So it has to gain several times as much as a field to lead.
   */
  private double claimIn(Growth window, DoubleBinaryOperator bound) {
    long quarter = (window.until() - window.since()) / 4;
    double[] changes = new double[3];
    for (int i = 0; i < changes.length; i++) {
      long to = window.until() - i * quarter;
      changes[i] = Math.max(0, series.level(to) - series.level(to - quarter));
    }
    double mean = series.rise(window.underWay(), window.until()) / changes.length;
    boolean bare = holding.path().filter(path -> path.holderStep() < 0).isPresent();
    return bound.applyAsDouble(mean, Median.of(changes)) / floor * (bare ? Limits.LEVEL : 1);
  }

  /**
   * The holder that stands for all: the one that gains most. Among those that gain about as much,
   * chance must not choose, or the fingerprint would change from dump to dump.
   */
  public Finding leading() {
    double most = Collections.max(Lists.map(holders(), part -> part.claimIn(growth, Math::min)));
    return Collections.min(
        Lists.filter(holders(), part -> part.claimIn(growth, Math::max) * Limits.MARGIN >= most),
        Comparator.comparing((Finding part) -> part.holding.path().isEmpty())
            .thenComparing(part -> part.holding.live().isEmpty())
            .thenComparing(part -> !Lists.any(part.holding.listed(), found -> found.entries() >= 0))
            .thenComparing(part -> part.holding.key().identity()));
  }

  /** Whether most of it is known to be alive, and not merely uncollected. */
  boolean isProven() {
    if (series.isCounted()) {
      long known = Math.max(growth.since(), series.knownUntil());
      return series.rise(growth.since(), known) * Limits.MARGIN
          >= series.rise(growth.since(), growth.until());
    }
    List<Sample> live = holding.live();
    double proven =
        Estimate.of(Lists.filter(live, s -> s.liveness() == Sample.Liveness.PROVEN)).bytes();
    return Math.max(proven, Lists.sum(holding.listed(), Holder::liveBytes)) * Limits.MARGIN
        >= Estimate.of(live).bytes();
  }
}
