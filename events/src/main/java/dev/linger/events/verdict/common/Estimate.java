package dev.linger.events.verdict.common;

import dev.linger.events.Sample;
import java.util.Collection;

/** A number of bytes, estimated from samples. */
public record Estimate(double bytes, double variance) {
  private static final double Z_95 = 1.96;

  /** The memory that the samples stand for, counting only what is resident. */
  public static Estimate of(Collection<Sample> samples) {
    double bytes = 0;
    double variance = 0;
    double bias = 0;
    for (Sample sample : samples) {
      bytes += sample.weight() * sample.residentShare();
      variance += sample.variance() * sample.residentShare() * sample.residentShare();
      bias += sample.weight() * sample.bias();
    }
    // Bias does not average out, so the interval reaches at least as far as it can.
    return new Estimate(bytes, variance + Math.pow(bias / Z_95, 2));
  }

  public long value() {
    return Math.round(bytes);
  }

  /** The low end of the 95% interval. */
  public long low() {
    return Math.round(least(Z_95));
  }

  /** The low end of the interval of so many standard errors. */
  public double least(double errors) {
    return bytes + skew(errors) - spread(errors);
  }

  /** The high end of the 95% interval. */
  public long high() {
    return Math.round(bytes + skew(Z_95) + spread(Z_95));
  }

  // A score interval for a Poisson count: with few samples it leans upward and stays above zero.
  private double skew(double errors) {
    return bytes == 0 ? 0 : errors * errors * variance / bytes / 2;
  }

  private double spread(double errors) {
    return Math.sqrt(errors * errors * variance + Math.pow(skew(errors), 2));
  }
}
