package dev.linger.events.verdict.common;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parts of a set of samples. */
public final class Samples {
  private Samples() {}

  /** The samples that share the key with the most bytes. */
  public static List<Sample> heaviest(List<Sample> samples, Function<Sample, ?> key) {
    return Lists.first(byWeight(samples, key)).orElse(List.of());
  }

  /** The samples by key, the part with the most bytes first. */
  public static List<List<Sample>> byWeight(List<Sample> samples, Function<Sample, ?> key) {
    Map<Object, List<Sample>> parts = new LinkedHashMap<>();
    samples.forEach(s -> parts.computeIfAbsent(key.apply(s), k -> new ArrayList<>()).add(s));
    List<Map.Entry<List<Sample>, Double>> weighed =
        new ArrayList<>(
            Lists.map(parts.values(), part -> Map.entry(part, Estimate.of(part).bytes())));
    weighed.sort(Comparator.comparingDouble(part -> -part.getValue()));
    return Lists.map(weighed, Map.Entry::getKey);
  }

  public static @Nullable RootPath heaviestPath(List<Sample> samples) {
    List<Sample> held = Lists.filter(samples, sample -> sample.path() != null);
    return held.isEmpty() ? null : heaviest(held, Sample::path).get(0).path();
  }

  public static LongSummaryStatistics births(List<Sample> samples) {
    LongSummaryStatistics births = new LongSummaryStatistics();
    samples.forEach(sample -> births.accept(sample.bornAt()));
    return births;
  }

  public static List<Sample> only(List<Sample> samples, Category category) {
    return Lists.filter(samples, sample -> sample.site().category() == category);
  }

  /** Whether they are threads or descriptors, which go by their number. */
  public static boolean areItems(List<Sample> samples) {
    return !samples.isEmpty()
        && (samples.get(0).site().category() == Category.DESCRIPTOR
            || samples.get(0).site().category() == Category.THREAD_STACK);
  }

  /** Its descriptors or else its classes. The memory beside those is only their cost. */
  public static List<Sample> counted(List<Sample> samples) {
    List<Sample> descriptors = only(samples, Category.DESCRIPTOR);
    return descriptors.isEmpty() ? only(samples, Category.CLASSES) : descriptors;
  }

  /** How many objects they stand for. */
  public static long count(List<Sample> samples) {
    return Math.round(
        Lists.sum(samples, s -> (double) s.weight() / (double) Math.max(1, s.size())));
  }

  /** A set by identity, since comparing two samples would compare their stacks and paths. */
  public static Set<Sample> setOf(List<Sample> samples) {
    Set<Sample> set = Collections.newSetFromMap(new IdentityHashMap<>());
    set.addAll(samples);
    return set;
  }
}
