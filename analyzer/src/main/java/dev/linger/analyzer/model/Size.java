package dev.linger.analyzer.model;

import dev.linger.events.Emission;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Estimate;
import java.util.List;

/** A number of bytes with its 95% interval. */
public record Size(long bytes, long low, long high) {
  public static final Size UNKNOWN = new Size(Emission.UNKNOWN, Emission.UNKNOWN, Emission.UNKNOWN);
  public static final Size ZERO = new Size(0, 0, 0);

  private static final double Z_95 = 1.96;

  public static Size of(Estimate estimate) {
    return new Size(estimate.value(), estimate.low(), estimate.high());
  }

  public static Size of(Suspect suspect) {
    return new Size(suspect.liveBytes(), suspect.size().low(), suspect.size().high());
  }

  /** The sum of those that are known, taken as independent estimates. */
  public static Size sum(List<Size> sizes) {
    List<Size> known = sizes.stream().filter(Size::isKnown).toList();
    if (known.size() <= 1) {
      return sizes.isEmpty() ? ZERO : known.isEmpty() ? UNKNOWN : known.get(0);
    }
    return of(
        new Estimate(
            known.stream().mapToDouble(Size::bytes).sum(),
            known.stream().mapToDouble(Size::variance).sum()));
  }

  public boolean isKnown() {
    return bytes >= 0;
  }

  /** Undoes {@link Estimate}'s interval, whose two arms multiply to the squared margin. */
  public double variance() {
    return (double) (high - bytes) * (double) (bytes - low) / (Z_95 * Z_95);
  }
}
