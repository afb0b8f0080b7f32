package dev.linger.events.verdict.common;

import java.util.ArrayList;
import java.util.List;

/** The middle one of some values, or the lower of the two in the middle. */
public final class Median {
  private Median() {}

  /** There has to be a value. */
  public static double of(List<? extends Number> values) {
    List<Number> sorted = new ArrayList<>(values);
    sorted.sort((one, other) -> Double.compare(one.doubleValue(), other.doubleValue()));
    return sorted.get((sorted.size() - 1) / 2).doubleValue();
  }

  public static double of(double... values) {
    List<Double> boxed = new ArrayList<>(values.length);
    for (double value : values) {
      boxed.add(value);
    }
    return of(boxed);
  }
}
