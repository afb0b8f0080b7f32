package dev.linger.events.verdict;

import dev.linger.events.Emission;
import dev.linger.events.HolderHistory;
import dev.linger.events.Pool;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.measure.Account;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A part of a run, in milliseconds since sampling started. A recording knows when its samples were
 * born and when they died, so it can be wound back to any moment.
 *
 * @param from growth before this is no leak; {@code -1} leaves the run's own warm-up
 */
public record Period(long from, long until) {
  /** Bounds the work for a recording whose figures are damaged. */
  private static final int MOST_SAMPLES_PER_PERIOD = 256;

  /** The emission as it would have been at the end of this part. */
  public Emission of(Emission whole) {
    long end = Math.min(until, whole.run().elapsed());
    boolean wound = end < whole.run().elapsed();
    List<Sample> objects = new ArrayList<>();
    List<Sample> loaders = new ArrayList<>();
    List<Sample> blocks = new ArrayList<>();
    List<Sample> samples = new ArrayList<>(wound ? revived(whole.samples(), end) : whole.samples());
    List<Turnover> turnover = wound ? turnover(whole, end, samples) : whole.turnover();
    for (Sample sample : samples) {
      (switch (sample.site().category()) {
            case HEAP -> objects;
            case CLASS_LOADER, CLASSES -> loaders;
            default -> blocks;
          })
          .add(sample);
    }
    long last = wound ? end : Long.MAX_VALUE;
    return new Emission(
        whole.run().between(from < 0 ? whole.run().timeline().warmup() : from, end),
        objects,
        loaders,
        blocks,
        Lists.filter(whole.garbage(), sample -> sample.goneAt() <= last),
        turnover,
        Lists.filter(whole.generations(), point -> point.time() <= last),
        wound ? List.of() : whole.nativeTotals(),
        whole.distributions(),
        Lists.filter(
            whole.findings(),
            found -> found.detection().foundAt() >= from && found.detection().foundAt() <= last),
        wound ? List.of() : whole.holders(),
        Lists.map(whole.pools(), pool -> until(pool, last)),
        Lists.filter(whole.heapTotals(), total -> total.time() <= last),
        Lists.map(whole.holderHistories(), history -> until(history, last)),
        wound ? List.of() : whole.retentions(),
        Lists.filter(whole.outOfMemory(), error -> error.time() >= from && error.time() <= last),
        whole.costs(),
        wound ? List.of() : whole.explanations());
  }

  private static List<Sample> revived(List<Sample> samples, long end) {
    return Lists.map(
        Lists.filter(samples, sample -> sample.bornAt() <= end),
        s ->
            s.liveness() != Sample.Liveness.UNREACHED || s.goneAt() < end
                ? s
                : new Sample(
                    s.site(),
                    s.size(),
                    s.weight(),
                    s.residentShare(),
                    s.bornAt(),
                    Emission.UNKNOWN,
                    s.thread(),
                    s.threadId(),
                    s.heapUsed(),
                    s.collections(),
                    s.length(),
                    s.partial(),
                    liveness(s.site(), s.path() != null),
                    s.path(),
                    s.otherPath(),
                    s.bias()));
  }

  /** One that was never shown alive may have been dead for a while before that was noticed. */
  private static Sample.Liveness liveness(Site site, boolean shownAlive) {
    return shownAlive || site.category().isNative()
        ? Sample.Liveness.PROVEN
        : Sample.Liveness.UNPROVEN;
  }

  /** Cuts the rows at the end, and adds what they had alive then to the samples. */
  private static List<Turnover> turnover(Emission whole, long end, List<Sample> samples) {
    Map<Site, Long> sizes = new HashMap<>();
    whole.garbage().forEach(sample -> sizes.put(sample.site(), sample.size()));
    whole.samples().forEach(sample -> sizes.put(sample.site(), sample.size()));
    List<Turnover> rows = new ArrayList<>();
    for (Turnover row : whole.turnover()) {
      int length = Math.min(row.born().size(), Math.min(row.died().size(), row.variance().size()));
      int periods = (int) Math.min(length, end / Math.max(1, row.period()));
      List<Long> born = new ArrayList<>(row.born().subList(0, periods));
      List<Long> died = row.died().subList(0, periods);
      List<Long> variance = new ArrayList<>(row.variance().subList(0, periods));
      double alive = Lists.sum(born, Long::doubleValue) - Lists.sum(died, Long::doubleValue);
      double weight = periods == 0 ? 0 : (double) variance.get(periods - 1) / alive;
      // A row does not say which birth belongs to which death. The oldest are taken to die first.
      for (int i = periods - 1; i >= 0 && weight >= 1 && alive >= weight / 2; i--) {
        variance.set(i, Math.max(0, variance.get(i) - Math.round(alive * weight)));
        long bytes = Math.min(born.get(i), Math.round(alive));
        born.set(i, born.get(i) - bytes);
        alive -= (double) bytes;
        long count =
            Math.min(
                MOST_SAMPLES_PER_PERIOD,
                Math.max(Long.signum(bytes), Math.round((double) bytes / weight)));
        for (int n = 0; n < count; n++) {
          long each = bytes / count;
          samples.add(
              new Sample(
                  row.site(),
                  Math.min(each, sizes.getOrDefault(row.site(), each / 2)),
                  each,
                  1,
                  i * row.period() + row.period() * (2 * n + 1) / (2 * count),
                  Emission.UNKNOWN,
                  "",
                  Emission.UNKNOWN,
                  Emission.UNKNOWN,
                  0,
                  -1,
                  false,
                  liveness(row.site(), row.proven() || row.path() != null),
                  row.path(),
                  null,
                  0));
        }
      }
      rows.add(
          new Turnover(row.site(), row.path(), row.proven(), row.period(), born, died, variance));
    }
    return rows;
  }

  private static Pool until(Pool pool, long end) {
    int points = Math.min(Account.points(pool), count(pool.times(), end));
    return new Pool(
        pool.kind(),
        pool.limit(),
        pool.times().subList(0, points),
        pool.levels().subList(0, points),
        pool.explained().subList(0, points));
  }

  private static HolderHistory until(HolderHistory history, long end) {
    int points = Math.min(history.bytes().size(), count(history.times(), end));
    int counts = Math.min(history.entries().size(), count(history.entryTimes(), end));
    return new HolderHistory(
        history.holder(),
        history.times().subList(0, points),
        history.bytes().subList(0, points),
        history.lastNewEntry(),
        history.path(),
        history.entryTimes().subList(0, counts),
        history.entries().subList(0, counts));
  }

  private static int count(List<Long> times, long end) {
    return Lists.filter(times, time -> time <= end).size();
  }
}
