package dev.linger.bench.overhead;

import static dev.linger.bench.overhead.Table.format;

import java.util.stream.DoubleStream;

/** The median of a figure over several forks, and the interval in which all of them lie. */
public record Spread(double median, double low, double high) {
  public static Spread of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int last = sorted.length - 1;
    return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  /** As in {@code 1.02 (0.99 to 1.04)}. */
  public String text(int decimals) {
    String number = "%." + decimals + "f";
    return format(number + " (" + number + " to " + number + ")", median, low, high);
  }
}
