package dev.linger.events.verdict;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * The statistical model: steady growth of the memory that a holder never gives back.
 *
 * <p>The <i>kept</i> bytes at a moment are the lowest level from then until now, so peaks that were
 * released count for nothing. A span that ends now is cut into four quarters, and shows growth when
 * the kept bytes rise beyond their sampling error in each of them, without slowing down. Spans
 * shrink from the whole run to a thirty-second of it, which finds leaks that start late.
 *
 * @param since where the span starts
 * @param bytes the growth over the span
 * @param quarters the rise in each quarter
 * @param standardErrors the rise over the middle half, in standard errors
 */
record Growth(long since, long until, double bytes, List<Double> quarters, double standardErrors) {
  static final long SHORTEST_SPAN = 2_000;

  private static final double Z_QUARTER = 2;
  private static final double Z_MIDDLE = 4;
  private static final int POINTS_PER_QUARTER = 8;
  private static final int POINTS = 4 * POINTS_PER_QUARTER;
  private static final int POINTS_BEFORE = 128;

  /** Leaves out the first quarter, in which the leak may have begun. */
  double bytesPerSecond() {
    return (bytes - quarters.get(0)) * 1000 / (0.75 * (double) Math.max(1, until - since));
  }

  /** The spans that show growth of at least {@code floor} bytes, longest first. */
  static List<Growth> find(LongFunction<History.Level> levels, long now, double floor) {
    List<Growth> found = new ArrayList<>();
    long span = now;
    do {
      test(levels, now - span, now, floor).ifPresent(found::add);
      span = span * 3 / 4;
    } while (span >= Math.max(SHORTEST_SPAN, now / 32));
    return found;
  }

  private static Optional<Growth> test(
      LongFunction<History.Level> levels, long since, long now, double floor) {
    History.Level[] kept = new History.Level[POINTS + 1];
    double released = 0;
    double swing = 0;
    for (int i = POINTS; i >= 0; i--) {
      History.Level level = levels.apply(since + (now - since) * i / POINTS);
      kept[i] = i < POINTS && kept[i + 1].bytes() < level.bytes() ? kept[i + 1] : level;
      released = Math.max(released, level.bytes() - kept[i].bytes());
      swing += (level.bytes() - kept[i].bytes()) / POINTS;
    }
    double[] rise = new double[4];
    for (int q = 0; q < 4; q++) {
      History.Level from = kept[q * POINTS_PER_QUARTER];
      History.Level to = kept[(q + 1) * POINTS_PER_QUARTER];
      rise[q] = to.bytes() - from.bytes();
      if (rise[q] <= Z_QUARTER * to.errorSince(from)) {
        return Optional.empty();
      }
    }
    List<Double> quarters = List.of(rise[0], rise[1], rise[2], rise[3]);
    // Work in flight is alive now and has had no time to be released, which swells the last
    // quarter.
    rise[3] = Math.min(rise[3], 1.5 * Math.max(rise[1], rise[2]));
    double bytes = rise[0] + rise[1] + rise[2] + rise[3];
    double error = kept[3 * POINTS_PER_QUARTER].errorSince(kept[POINTS_PER_QUARTER]);
    double z = (rise[1] + rise[2]) / error;
    boolean throughout =
        Math.min(Math.min(rise[0], rise[1]), Math.min(rise[2], rise[3])) >= bytes / 12;
    // What grows in steps is, on average, half-way to its next one.
    double last = rise[3] + step(kept) / 2;
    boolean slowing =
        rise[2] + last < (rise[0] + rise[1]) * 2 / 3 || last < (rise[1] + rise[2]) / 4;
    // The troughs of a level that swings can rise by chance, but not by much more than it swings.
    // A sawtooth's height is twice its mean, and more where unknown times of death blur it.
    boolean clear = z >= Z_MIDDLE && rise[1] + rise[2] >= 3 * swing;
    if (bytes < floor || !clear || !throughout || slowing) {
      return Optional.empty();
    }
    if (since > 0 && !isNew(levels, since, now, kept[0].bytes(), released, bytes)) {
      return Optional.empty();
    }
    return Optional.of(new Growth(since, now, bytes, quarters, z));
  }

  /** How far the largest rise in the second half exceeds the median one. */
  private static double step(History.Level[] kept) {
    double[] rises = new double[POINTS / 2];
    for (int i = POINTS / 2; i < POINTS; i++) {
      rises[i - POINTS / 2] = kept[i + 1].bytes() - kept[i].bytes();
    }
    Arrays.sort(rises);
    return rises[rises.length - 1] - rises[rises.length / 2];
  }

  /**
   * Whether growth in a part of the run departs from what came before. The latest batch or cache
   * generation is no larger than earlier ones, and the tail of a filling cache is flatter than the
   * rest.
   */
  private static boolean isNew(
      LongFunction<History.Level> levels,
      long since,
      long now,
      double keptAtStart,
      double releasedInSpan,
      double bytes) {
    long span = now - since;
    double kept = keptAtStart;
    double keptOneSpanEarlier = kept;
    double released = releasedInSpan;
    for (int i = POINTS_BEFORE - 1; i >= 0; i--) {
      long time = since * i / POINTS_BEFORE;
      double level = levels.apply(time).bytes();
      kept = Math.min(kept, level);
      released = Math.max(released, level - kept);
      if (time >= since - span) {
        keptOneSpanEarlier = kept;
      }
    }
    boolean steeper = bytes >= 2 * (keptAtStart - keptOneSpanEarlier);
    boolean aboveAverage = bytes / (double) span >= keptAtStart / (double) since;
    return bytes >= 2 * released
        && (2 * span >= now || (4 * span >= now && aboveAverage) || steeper);
  }
}
