package dev.linger.analyzer.model;

import dev.linger.events.Emission;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Arithmetic on figures that may be unknown. The result is unknown only if all of them are. */
final class Figures {
  private Figures() {}

  static <T> long sum(List<T> items, ToLongFunction<T> figure) {
    return known(items, figure).reduce(Long::sum).orElse(Emission.UNKNOWN);
  }

  static <T> long least(List<T> items, ToLongFunction<T> figure) {
    return known(items, figure).min().orElse(Emission.UNKNOWN);
  }

  static <T> long most(List<T> items, ToLongFunction<T> figure) {
    return known(items, figure).max().orElse(Emission.UNKNOWN);
  }

  private static <T> LongStream known(List<T> items, ToLongFunction<T> figure) {
    return items.stream().mapToLong(figure).filter(value -> value >= 0);
  }
}
