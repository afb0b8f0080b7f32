package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What descriptors, classes and the blocks of native libraries add to a leak. Each method takes the
 * live samples of a holder or a leak.
 */
public final class NativeParts {
  /** Fewer descriptors than this are never called a leak. */
  public static final int FEWEST_DESCRIPTORS = 100;

  /** What a leak is named after if it has them, since the memory beside them is only their cost. */
  private static final List<Category> COUNTED = List.of(Category.DESCRIPTOR, Category.CLASSES);

  private NativeParts() {}

  /** The least growth that is a leak. Descriptors run out long before their bytes matter. */
  static double floor(List<Sample> live, double bytes) {
    return !live.isEmpty() && live.get(0).site().category() == Category.DESCRIPTOR
        ? (double) FEWEST_DESCRIPTORS * (double) live.get(0).size()
        : bytes;
  }

  /** Whether the code that makes one leak's descriptors or classes makes most of the other too. */
  static boolean leakTogether(List<Sample> one, List<Sample> other) {
    return comesWith(one, other) || comesWith(other, one);
  }

  private static boolean comesWith(List<Sample> memory, List<Sample> leak) {
    Set<String> makers =
        counted(leak).stream()
            .map(sample -> Site.method(sample.site().caller()))
            .collect(Collectors.toSet());
    if (makers.isEmpty()) {
      return false;
    }
    double along = 0;
    double all = 0;
    for (Sample sample : memory) {
      all += (double) sample.weight();
      if (sample.site().stack().stream().map(Site::method).anyMatch(makers::contains)) {
        along += (double) sample.weight();
      }
    }
    return 2 * along > all;
  }

  /** The site of its descriptors or classes, if it has any. */
  static Optional<Site> site(List<Sample> live) {
    return Parts.heaviest(counted(live), Sample::site).stream().findFirst().map(Sample::site);
  }

  /** How many descriptors or classes it has, or -1. */
  static long count(List<Sample> live) {
    List<Sample> counted = counted(live);
    return counted.isEmpty() ? Emission.UNKNOWN : items(counted);
  }

  /** How many classes it has that count by themselves, and not for their loaders. */
  static long classes(List<Sample> live) {
    return items(only(live, Category.CLASSES));
  }

  /** The metaspace of those. */
  static long metaspace(List<Sample> live) {
    return Estimate.of(only(live, Category.CLASSES)).value();
  }

  /** The native library that allocated most of its blocks, or nothing. */
  static String library(List<Sample> live) {
    List<Sample> most = Parts.heaviest(only(live, Category.MALLOC), sample -> sample.site().type());
    return most.isEmpty() ? "" : most.get(0).site().type();
  }

  static List<String> evidence(List<Sample> live) {
    List<String> lines = new ArrayList<>();
    List<Sample> descriptors = only(live, Category.DESCRIPTOR);
    List<Sample> blocks = only(live, Category.MALLOC);
    if (!descriptors.isEmpty()) {
      Map<String, List<Sample>> kinds =
          descriptors.stream()
              .collect(
                  Collectors.groupingBy(s -> s.site().type(), TreeMap::new, Collectors.toList()));
      lines.add(
          kinds.entrySet().stream()
              .map(kind -> kind.getKey() + " " + items(kind.getValue()))
              .collect(Collectors.joining(", ", "Its open descriptors, by kind: ", ".")));
    }
    if (!descriptors.isEmpty() && !blocks.isEmpty()) {
      lines.add(
          library(live)
              + " took "
              + Units.bytes(Estimate.of(blocks).bytes())
              + " from malloc along with them.");
    }
    List<Sample> largest = Parts.heaviest(blocks, Sample::site);
    if (!largest.isEmpty()
        && largest.get(0).site().stack().stream().allMatch(Site::isNativeFrame)) {
      String thread =
          Parts.heaviest(largest, sample -> Fingerprint.withoutNumbers(sample.thread()))
              .get(0)
              .thread();
      lines.add("It has no Java stack, and was allocated by the thread \"" + thread + "\".");
    }
    return lines;
  }

  private static List<Sample> counted(List<Sample> live) {
    for (Category category : COUNTED) {
      List<Sample> samples = only(live, category);
      if (!samples.isEmpty()) {
        return samples;
      }
    }
    return List.of();
  }

  private static List<Sample> only(List<Sample> live, Category category) {
    return live.stream().filter(sample -> sample.site().category() == category).toList();
  }

  private static long items(List<Sample> samples) {
    return Math.round(
        samples.stream()
            .mapToDouble(sample -> (double) sample.weight() / (double) Math.max(1, sample.size()))
            .sum());
  }
}
