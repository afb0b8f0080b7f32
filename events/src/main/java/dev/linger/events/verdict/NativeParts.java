package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What descriptors, classes and the blocks of native libraries add to a leak. Each method takes the
 * live samples of a holder or a leak.
 */
public final class NativeParts {

  /** What a leak is named after if it has them, since the memory beside them is only their cost. */
  private static final List<Category> COUNTED = List.of(Category.DESCRIPTOR, Category.CLASSES);

  private NativeParts() {}

  /** The least growth that is a leak. Threads and descriptors go by their number. */
  static double floor(List<Sample> live, double bytes) {
    return isItems(live) ? (double) Model.FEWEST_ITEMS * (double) live.get(0).size() : bytes;
  }

  /** Whether they are threads or descriptors. */
  static boolean isItems(List<Sample> live) {
    return Lists.first(live)
        .map(sample -> sample.site().category())
        .filter(category -> category == Category.DESCRIPTOR || category == Category.THREAD_STACK)
        .isPresent();
  }

  /** Whether the code that makes one leak's descriptors or classes makes most of the other too. */
  static boolean leakTogether(List<Sample> one, List<Sample> other) {
    return comesWith(one, other) || comesWith(other, one);
  }

  private static boolean comesWith(List<Sample> memory, List<Sample> leak) {
    Set<String> makers =
        new HashSet<>(Lists.map(counted(leak), sample -> Site.method(sample.site().caller())));
    if (makers.isEmpty()) {
      return false;
    }
    double along = 0;
    double all = 0;
    for (Sample sample : memory) {
      all += (double) sample.weight();
      if (Lists.any(sample.site().stack(), frame -> makers.contains(Site.method(frame)))) {
        along += (double) sample.weight();
      }
    }
    return 2 * along > all;
  }

  /** The site of its descriptors or classes, if it has any. */
  static Optional<Site> site(List<Sample> live) {
    return Lists.first(Parts.heaviest(counted(live), Sample::site)).map(Sample::site);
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
          new TreeMap<>(Lists.group(descriptors, s -> s.site().type()));
      lines.add(
          "Its open descriptors, by kind: "
              + String.join(
                  ", ",
                  Lists.map(kinds.entrySet(), kind -> kind.getKey() + " " + items(kind.getValue())))
              + ".");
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
        && !Lists.any(largest.get(0).site().stack(), frame -> !Site.isNativeFrame(frame))) {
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
    return Lists.filter(live, sample -> sample.site().category() == category);
  }

  private static long items(List<Sample> samples) {
    return Math.round(
        Lists.sum(
            samples, sample -> (double) sample.weight() / (double) Math.max(1, sample.size())));
  }
}
