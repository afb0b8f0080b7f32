package dev.linger.events.verdict;

import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the largest part of a set of samples. */
final class Parts {
  private Parts() {}

  /** The samples that share the key with the most bytes. */
  static List<Sample> heaviest(List<Sample> samples, Function<Sample, ?> key) {
    return byWeight(samples, key).stream().findFirst().orElse(List.of());
  }

  /** The samples by key, the part with the most bytes first. */
  static List<List<Sample>> byWeight(List<Sample> samples, Function<Sample, ?> key) {
    Map<Object, List<Sample>> parts = new LinkedHashMap<>();
    samples.forEach(s -> parts.computeIfAbsent(key.apply(s), k -> new ArrayList<>()).add(s));
    return parts.values().stream()
        .map(part -> Map.entry(part, Estimate.of(part).bytes()))
        .sorted(Comparator.comparingDouble(part -> -part.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  static @Nullable RootPath heaviestPath(List<Sample> samples) {
    List<Sample> held = samples.stream().filter(sample -> sample.path() != null).toList();
    return held.isEmpty() ? null : heaviest(held, Sample::path).get(0).path();
  }
}
