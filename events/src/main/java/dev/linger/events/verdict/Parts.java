package dev.linger.events.verdict;

import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the largest part of a set of samples. */
final class Parts {
  private Parts() {}

  /** The samples that share the key with the most bytes. */
  static List<Sample> heaviest(List<Sample> samples, Function<Sample, ?> key) {
    return Lists.first(byWeight(samples, key)).orElse(List.of());
  }

  /** The samples by key, the part with the most bytes first. */
  static List<List<Sample>> byWeight(List<Sample> samples, Function<Sample, ?> key) {
    Map<Object, List<Sample>> parts = new LinkedHashMap<>();
    samples.forEach(s -> parts.computeIfAbsent(key.apply(s), k -> new ArrayList<>()).add(s));
    List<Map.Entry<List<Sample>, Double>> weighed =
        new ArrayList<>(
            Lists.map(parts.values(), part -> Map.entry(part, Estimate.of(part).bytes())));
    weighed.sort(Comparator.comparingDouble(part -> -part.getValue()));
    return Lists.map(weighed, Map.Entry::getKey);
  }

  static @Nullable RootPath heaviestPath(List<Sample> samples) {
    List<Sample> held = Lists.filter(samples, sample -> sample.path() != null);
    return held.isEmpty() ? null : heaviest(held, Sample::path).get(0).path();
  }

  static LongSummaryStatistics births(List<Sample> samples) {
    LongSummaryStatistics births = new LongSummaryStatistics();
    samples.forEach(sample -> births.accept(sample.bornAt()));
    return births;
  }
}
