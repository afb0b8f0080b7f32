package dev.linger.events.verdict.common;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Loops in place of streams. The verdict runs inside the host, where the JDK's stream classes have
 * one type profile for all their users, so using them would slow the application's own streams.
 */
public final class Lists {
  private Lists() {}

  public static <T> List<T> filter(Collection<T> items, Predicate<? super T> wanted) {
    List<T> kept = new ArrayList<>();
    for (T item : items) {
      if (wanted.test(item)) {
        kept.add(item);
      }
    }
    return Collections.unmodifiableList(kept);
  }

  public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> function) {
    List<R> results = new ArrayList<>(items.size());
    for (T item : items) {
      results.add(function.apply(item));
    }
    return Collections.unmodifiableList(results);
  }

  public static <T> Optional<T> first(Collection<T> items, Predicate<? super T> wanted) {
    for (T item : items) {
      if (wanted.test(item)) {
        return Optional.of(item);
      }
    }
    return Optional.empty();
  }

  public static <T> Optional<T> first(Collection<T> items) {
    return first(items, item -> true);
  }

  public static <T> boolean any(Collection<T> items, Predicate<? super T> wanted) {
    return first(items, wanted).isPresent();
  }

  public static <T> double sum(Collection<T> items, ToDoubleFunction<? super T> figure) {
    double sum = 0;
    for (T item : items) {
      sum += figure.applyAsDouble(item);
    }
    return sum;
  }

  /** The groups are in the order of their first items. */
  public static <T, K> Map<K, List<T>> group(
      Collection<T> items, Function<? super T, ? extends K> key) {
    Map<K, List<T>> groups = new LinkedHashMap<>();
    for (T item : items) {
      groups.computeIfAbsent(key.apply(item), absent -> new ArrayList<>()).add(item);
    }
    return groups;
  }

  public static boolean startsWith(List<?> items, List<?> prefix) {
    return items.size() >= prefix.size() && items.subList(0, prefix.size()).equals(prefix);
  }

  /** The first of the largest. */
  public static <T> Optional<T> largest(Collection<T> items, ToDoubleFunction<? super T> figure) {
    return items.isEmpty()
        ? Optional.empty()
        : Optional.of(Collections.max(items, Comparator.comparingDouble(figure)));
  }
}
