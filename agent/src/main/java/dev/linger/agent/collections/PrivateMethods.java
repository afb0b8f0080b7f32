package dev.linger.agent.collections;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Each takes the place of the JDK's method of the same name, whose receiver is its first parameter.
 * None is atomic.
 */
public final class PrivateMethods {
  private PrivateMethods() {}

  public static int hashCode(@Nullable Object object) {
    if (!(object instanceof List<?> list)) {
      return object == null ? 0 : object.hashCode();
    }
    int hash = 1;
    for (Object element : list) {
      hash = 31 * hash + hashCode(element);
    }
    return hash;
  }

  public static boolean equals(@Nullable Object one, @Nullable Object other) {
    if (one == other || one == null) {
      return one == other;
    }
    if (one instanceof Optional<?> first && other instanceof Optional<?> second) {
      return equals(first.orElse(null), second.orElse(null));
    }
    if (!(one instanceof List<?> first && other instanceof List<?> second)) {
      return one.equals(other);
    }
    boolean equal = first.size() == second.size();
    for (int i = 0; equal && i < first.size(); i++) {
      equal = equals(first.get(i), second.get(i));
    }
    return equal;
  }

  public static String valueOf(@Nullable Object object) {
    return object == null ? "null" : object.toString();
  }

  public static StringBuilder append(StringBuilder text, @Nullable Object object) {
    return text.append(valueOf(object));
  }

  public static int indexOf(List<?> list, Object wanted) {
    for (int i = 0; i < list.size(); i++) {
      if (equals(wanted, list.get(i))) {
        return i;
      }
    }
    return -1;
  }

  public static boolean contains(List<?> list, Object wanted) {
    return indexOf(list, wanted) >= 0;
  }

  public static <T> void forEach(Iterable<T> elements, Consumer<T> action) {
    for (T element : elements) {
      action.accept(element);
    }
  }

  public static <K, V> void forEach(Map<K, V> map, BiConsumer<K, V> action) {
    for (Map.Entry<K, V> entry : map.entrySet()) {
      action.accept(entry.getKey(), entry.getValue());
    }
  }

  public static <T> boolean removeIf(Collection<T> elements, Predicate<T> unwanted) {
    int before = elements.size();
    if (elements instanceof List<T> list) {
      List<T> kept = new ArrayList<>(before);
      for (T element : list) {
        if (!unwanted.test(element)) {
          kept.add(element);
        }
      }
      list.clear();
      list.addAll(kept);
    } else {
      for (Iterator<T> each = elements.iterator(); each.hasNext(); ) {
        if (unwanted.test(each.next())) {
          each.remove();
        }
      }
    }
    return elements.size() < before;
  }

  /** A stable merge sort. */
  public static <T> void sort(List<T> list, Comparator<T> order) {
    sort(list, 0, list.size(), new ArrayList<>(list), order);
  }

  private static <T> void sort(List<T> list, int from, int to, List<T> spare, Comparator<T> order) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    // The two lists begin alike, so they can change roles at each level.
    sort(spare, from, middle, list, order);
    sort(spare, middle, to, list, order);
    for (int i = from, left = from, right = middle; i < to; i++) {
      boolean fromLeft =
          right == to || (left < middle && order.compare(spare.get(left), spare.get(right)) <= 0);
      list.set(i, spare.get(fromLeft ? left++ : right++));
    }
  }

  public static <T> T max(Collection<T> elements, Comparator<T> order) {
    T largest = elements.iterator().next();
    for (T element : elements) {
      largest = order.compare(element, largest) > 0 ? element : largest;
    }
    return largest;
  }

  public static <T> T min(Collection<T> elements, Comparator<T> order) {
    return max(elements, reversed(order));
  }

  public static <T, K extends Comparable<K>> Comparator<T> comparing(Function<T, K> key) {
    return (a, b) -> key.apply(a).compareTo(key.apply(b));
  }

  public static <K, V extends Comparable<V>> Comparator<Map.Entry<K, V>> comparingByValue() {
    return comparing(Map.Entry::getValue);
  }

  public static <T> Comparator<T> comparingLong(ToLongFunction<T> key) {
    return (a, b) -> Long.compare(key.applyAsLong(a), key.applyAsLong(b));
  }

  public static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> key) {
    return (a, b) -> Double.compare(key.applyAsDouble(a), key.applyAsDouble(b));
  }

  public static <T> Comparator<T> reversed(Comparator<T> order) {
    return (a, b) -> order.compare(b, a);
  }

  public static <T, K extends Comparable<K>> Comparator<T> thenComparing(
      Comparator<T> order, Function<T, K> key) {
    return (a, b) -> {
      int first = order.compare(a, b);
      return first != 0 ? first : key.apply(a).compareTo(key.apply(b));
    };
  }

  public static <K, V> V getOrDefault(Map<K, V> map, Object key, V absent) {
    V value = map.get(key);
    return value == null ? absent : value;
  }

  public static <K, V> V computeIfAbsent(Map<K, V> map, K key, Function<K, V> maker) {
    V value = map.get(key);
    if (value == null) {
      value = maker.apply(key);
      map.put(key, value);
    }
    return value;
  }

  public static <K, V> @Nullable V merge(
      Map<K, V> map, K key, V value, BiFunction<V, V, @Nullable V> merger) {
    V known = map.get(key);
    V merged = known == null ? value : merger.apply(known, value);
    if (merged == null) {
      map.remove(key);
    } else {
      map.put(key, merged);
    }
    return merged;
  }

  public static <K, V> void replaceAll(Map<K, V> map, BiFunction<K, V, V> function) {
    for (Map.Entry<K, V> entry : map.entrySet()) {
      entry.setValue(function.apply(entry.getKey(), entry.getValue()));
    }
  }

  public static <T, R> Optional<R> map(Optional<T> optional, Function<T, R> function) {
    return Optional.ofNullable(optional.isEmpty() ? null : function.apply(optional.get()));
  }

  public static <T, R> Optional<R> flatMap(Optional<T> optional, Function<T, Optional<R>> next) {
    return optional.isEmpty() ? Optional.empty() : next.apply(optional.get());
  }

  public static <T> Optional<T> filter(Optional<T> optional, Predicate<T> wanted) {
    return optional.isEmpty() || wanted.test(optional.get()) ? optional : Optional.empty();
  }

  public static <T> void ifPresent(Optional<T> optional, Consumer<T> action) {
    if (optional.isPresent()) {
      action.accept(optional.get());
    }
  }

  public static <T> Optional<T> or(Optional<T> optional, Supplier<Optional<T>> other) {
    return optional.isPresent() ? optional : other.get();
  }

  public static <T, X extends Throwable> T orElseThrow(Optional<T> optional, Supplier<X> failure)
      throws X {
    if (optional.isEmpty()) {
      throw failure.get();
    }
    return optional.get();
  }

  public static <T> T orElseGet(Optional<T> optional, Supplier<T> other) {
    return optional.isPresent() ? optional.get() : other.get();
  }
}
