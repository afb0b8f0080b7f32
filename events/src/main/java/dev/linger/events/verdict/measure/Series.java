package dev.linger.events.verdict.measure;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Holder;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Lists;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.group.History;
import dev.linger.events.verdict.group.Holding;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;

/**
 * The size of one finding over time, with its uncertainty. Counts anchor it. Samples say when the
 * change between two counts came about, and fill in where there are none.
 */
public final class Series {
  /** A history is read at gaps of this share of their age, so its latest part stays sharp. */
  private static final double GAP = 1.0 / 48;

  private static final long SMALLEST_GAP = 25;

  private final Curve level;
  private final Optional<Curve> counted;
  private final Optional<Curve> entries;
  private final double countedError;
  private final Sampled sampled;

  /** The samples of what the counts leave out, such as native memory and classes. */
  private final Sampled beside;

  private final LongUnaryOperator firstLook;
  private final long knownUntil;

  private Series(
      Curve level,
      Optional<Curve> counted,
      Optional<Curve> entries,
      double countedError,
      Sampled sampled,
      Sampled beside,
      LongUnaryOperator firstLook,
      long knownUntil) {
    this.knownUntil = knownUntil;
    this.level = level;
    this.counted = counted;
    this.entries = entries;
    this.countedError = countedError;
    this.sampled = sampled;
    this.beside = beside;
    this.firstLook = firstLook;
  }

  /** One or more exact readings, as of a gauge. */
  public static Series of(NavigableMap<Long, ? extends Number> readings) {
    Curve curve = Curve.of(readings);
    return new Series(
        curve,
        Optional.of(curve),
        Optional.empty(),
        0,
        Sampled.NONE,
        Sampled.NONE,
        time -> time,
        curve.end());
  }

  public static Series of(Holding holding, Emission emission) {
    long now = emission.run().elapsed();
    History all = new History(now);
    all.addAll(holding.counted());
    all.addAll(holding.uncounted());
    NavigableMap<Long, Double> counts = Counts.of(holding, emission);
    long known = knownUntil(counts, all.live(), now);
    // The next search will soon tell about a short rest, if the last one could count this.
    boolean soon =
        now - known <= Math.min(Limits.PATIENCE, now / 2)
            && !Lists.any(
                emission.heapTotals(), total -> total.time() > known && !total.complete());
    long end = Math.min(soon ? known : now, seenUntil(counts, all.live(), emission));
    long[] times = times(counts, all.live(), end);
    Sampled sampled = Sampled.of(all, times);
    // Native memory is seen the moment that it is freed. The heap is seen only now and then.
    LongUnaryOperator firstLook =
        Lists.any(all.live(), sample -> !sample.site().category().isNative())
            ? time -> firstLook(emission.generations(), time)
            : time -> time;
    Optional<Curve> counted = counts.isEmpty() ? Optional.empty() : Optional.of(Curve.of(counts));
    boolean mixed = !holding.uncounted().live().isEmpty() && !counts.isEmpty();
    Sampled same = mixed ? Sampled.of(holding.counted(), times) : sampled;
    Sampled beside = mixed ? Sampled.of(holding.uncounted(), times) : Sampled.NONE;
    Curve level =
        counted
            .map(curve -> withStart(counts, same, emission.run().sampling().resolution()))
            .map(
                curve ->
                    new Curve(
                        times,
                        i -> anchored(curve, same, times[i]) + beside.bytes().level(times[i])))
            .orElse(sampled.bytes());
    NavigableMap<Long, Double> used = OutgrownArray.in(all, now);
    if (!used.isEmpty()) {
      Curve inside = Curve.of(used);
      return new Series(
          new Curve(times, i -> (times[i] < inside.start() ? level : inside).level(times[i])),
          Optional.of(inside),
          Optional.empty(),
          0,
          sampled,
          Sampled.NONE,
          firstLook,
          known);
    }
    double error =
        Lists.any(holding.listed(), found -> found.accuracy() == Holder.Accuracy.ESTIMATED)
                && emission.run().rootSearch().outcome() != Run.Search.COMPLETE
            ? Limits.SCALED_ERROR
            : 0;
    return new Series(
        level, counted, Counts.entries(holding), error, sampled, beside, firstLook, known);
  }

  /**
   * After the last count, it is known only as far as samples are proven alive. The death of an old
   * one is noticed late, so a full cache would seem to grow.
   */
  private static long knownUntil(NavigableMap<Long, Double> counts, List<Sample> live, long now) {
    List<Sample> proven = Lists.filter(live, s -> s.liveness() == Sample.Liveness.PROVEN);
    return counts.isEmpty() || proven.size() == live.size()
        ? now
        : Math.min(now, Math.max(counts.lastKey(), Samples.births(proven).getMax()));
  }

  /**
   * A new object is in no history until a collection or a search has seen it. If the last search
   * left places out, a holder there would seem to have stopped growing at the last collection.
   */
  private static long seenUntil(
      NavigableMap<Long, Double> counts, List<Sample> live, Emission emission) {
    Run run = emission.run();
    // A checkpoint is dated so that it has no such objects.
    if (run.rootSearch().outcome() == Run.Search.COMPLETE
        || run.trigger() == Run.Trigger.CHECKPOINT
        || Lists.any(live, sample -> sample.site().category() != Category.HEAP)) {
      return run.elapsed();
    }
    long seen = Math.max(counts.isEmpty() ? 0 : counts.lastKey(), Samples.births(live).getMax());
    List<Generation> points = emission.generations();
    for (int i = 1; i < points.size(); i++) {
      if (points.get(i).observations() > points.get(i - 1).observations()) {
        seen = Math.max(seen, points.get(i - 1).time());
      }
    }
    return seen;
  }

  private static long[] times(NavigableMap<Long, Double> counts, List<Sample> live, long end) {
    TreeSet<Long> times = new TreeSet<>(counts.keySet());
    for (long age = 0; age < end; age += Math.max(SMALLEST_GAP, (long) ((double) age * GAP))) {
      times.add(end - age);
    }
    double large = Lists.sum(live, Sample::weight) * GAP;
    for (Sample step : Lists.filter(live, sample -> (double) sample.size() >= large)) {
      times.addAll(List.of(step.bornAt() - 1, step.bornAt()));
    }
    times.add(0L);
    return Curve.toArray(times.subSet(0L, true, Math.max(0, end), true));
  }

  /**
   * What the first count found beyond the samples was there before sampling began, unless chance
   * explains it.
   */
  private static Curve withStart(
      NavigableMap<Long, Double> counts, Sampled samples, long resolution) {
    long first = counts.firstKey();
    double older = counts.firstEntry().getValue() - samples.bytes().level(first);
    double variance =
        counts.firstEntry().getValue() * (double) resolution + samples.variance(0, first);
    NavigableMap<Long, Double> anchors = new TreeMap<>(counts);
    // A search takes time, and also counts some of what is added meanwhile.
    long second = Objects.requireNonNullElse(counts.higherKey(first), first);
    double meanwhile = Math.max(0, samples.bytes().level(second) - samples.bytes().level(first));
    anchors.putIfAbsent(
        0L, older - meanwhile > Limits.STANDARD_ERRORS / 2 * Math.sqrt(variance) ? older : 0);
    return Curve.of(anchors);
  }

  /**
   * Between two counts, the straight line bends only as far as the samples are sure that it does.
   * Of a change that they have surely missed, they cannot say when it came.
   */
  private static double anchored(Curve counted, Sampled samples, long time) {
    long from = counted.before(time);
    long to = counted.after(time);
    double since = samples.bytes().level(time) - samples.bytes().level(from);
    if (from == to) {
      return Math.max(0, counted.level(from) + since);
    }
    double change = counted.level(to) - counted.level(from);
    double sampledChange = samples.bytes().level(to) - samples.bytes().level(from);
    double share = (double) (time - from) / (double) (to - from);
    if (change * sampledChange > 0) {
      double variance = samples.variance(from, to);
      double most = Math.abs(sampledChange) + Limits.STANDARD_ERRORS * Math.sqrt(variance);
      double missed = Math.max(0, 1 - most / Math.abs(change));
      double shown = (1 - missed) * Math.max(0, Math.min(1, since / sampledChange));
      double bend = Math.max(shown, Math.min(shown + missed, share)) - share;
      double noise =
          Limits.STANDARD_ERRORS * share * (1 - share) * variance / (sampledChange * sampledChange);
      share += bend * bend > noise ? bend - noise / bend : 0;
    }
    return counted.level(from) + change * share;
  }

  /** When a collection or a complete search first looked at the samples after a time. */
  private static long firstLook(List<Generation> points, long time) {
    long before = 0;
    for (Generation point : points) {
      if (point.time() > time && point.observations() > before) {
        return point.time();
      }
      before = point.observations();
    }
    return Long.MAX_VALUE;
  }

  public long start() {
    return level.start();
  }

  public long end() {
    return level.end();
  }

  public double level(long time) {
    return level.level(time);
  }

  /** Beyond this time, a series with counts rests on samples that may be dead. */
  public long knownUntil() {
    return knownUntil;
  }

  /** Whether counts anchor it. */
  public boolean isCounted() {
    return counted.isPresent();
  }

  /** The best estimate of what was added between two times, and has not been given back. */
  public double rise(long from, long to) {
    return level.kept(to) - level.kept(from);
  }

  /** The same by the entries of its main collection alone, or zero if nothing counts them. */
  public double entryRise(long from, long to) {
    return entries.map(count -> count.kept(to) - count.kept(from)).orElse(0.0);
  }

  /** The longest stretch between two times in which it rose by less than some bytes. */
  public long longestPause(long from, long to, double bytes) {
    long step = Math.max(1, (long) ((double) (to - from) * GAP / 2));
    long longest = 0;
    for (long end = from; end <= to; end += step) {
      longest += end - longest > from && rise(end - longest - step, end) < bytes ? step : 0;
    }
    return longest;
  }

  /**
   * The lower bound of a rise in bytes, at so many standard errors. Between points that lie far
   * apart a step looks like a slope, so each shows a rise only at its own time.
   */
  public double least(long from, long to, double errors) {
    double byCounts =
        counted.map(c -> c.seen(to) * (1 - errors * countedError) - c.seen(from)).orElse(0.0);
    // Only what comes and goes beside the counted part can undo that part's rise.
    double rest =
        Math.max(beside.least(from, to, errors), -errors * Math.sqrt(beside.passing(from, to)));
    return Math.min(rise(from, to), Math.max(sampled.least(from, to, errors), byCounts + rest));
  }

  /** The part of a rise that came after the first look. What died before that is in no history. */
  public double riseSinceLook(long from, long to) {
    long look = Math.min(firstLook.applyAsLong(from), counted.map(c -> c.after(from)).orElse(to));
    return rise(Math.max(from, Math.min(look, to)), to);
  }

  /**
   * The largest fall of the level, from any moment since a time. Samples see some between counts.
   */
  public double releasedSince(long time) {
    return Math.max(surelyReleasedSince(time), sampledFall(time));
  }

  /** The same by counts alone, if there are any. They know better when it was. */
  public double surelyReleasedSince(long time) {
    return Math.max(
        counted.map(c -> c.releasedSince(time, at -> 0)).orElseGet(() -> sampledFall(time)),
        entries.map(count -> count.releasedSince(time, at -> 0)).orElse(0.0));
  }

  private double sampledFall(long since) {
    return sampled.bytes().releasedSince(since, at -> Math.sqrt(sampled.passing().level(at)));
  }

  public boolean hasDeaths() {
    return sampled.hasDeaths();
  }

  /** The sampled bytes that were born between two times and are still alive. */
  public double survivors(long from, long to) {
    return sampled.survivors().level(to) - sampled.survivors().level(from);
  }
}
