package dev.linger.analyzer.model;

import dev.linger.events.Emission;
import dev.linger.events.Part;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * One leak, in every JVM that has it.
 *
 * @param suspect sizes and rates are sums, the time until full is the shortest, and the rest is
 *     that of the first occurrence
 * @param occurrences the largest first
 */
public record Finding(Suspect suspect, List<Occurrence> occurrences) {
  /** The leak in one JVM. */
  public record Occurrence(String instance, Suspect suspect) {}

  /** Joins the suspects that share a fingerprint, worst first. */
  static List<Finding> merge(List<Instance> instances, Function<Instance, List<Suspect>> suspects) {
    return instances.stream()
        .flatMap(jvm -> suspects.apply(jvm).stream().map(s -> new Occurrence(jvm.name(), s)))
        .sorted(Comparator.comparingLong((Occurrence o) -> o.suspect.liveBytes()).reversed())
        .collect(
            Collectors.groupingBy(
                o -> o.suspect.fingerprint(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(same -> new Finding(sum(same.stream().map(Occurrence::suspect).toList()), same))
        .sorted(Comparator.comparingLong((Finding f) -> f.suspect.liveBytes()).reversed())
        .toList();
  }

  private static Suspect sum(List<Suspect> parts) {
    Suspect largest = parts.get(0);
    Size live = Size.sum(parts.stream().map(Size::of).toList());
    long soonest = Figures.least(parts, s -> s.trend().secondsUntilFull());
    Suspect firstFull =
        parts.stream()
            .filter(s -> s.trend().secondsUntilFull() == soonest)
            .findFirst()
            .orElse(largest);
    List<Map.Entry<Site, Long>> sites = sites(parts);
    return new Suspect(
        largest.fingerprint(),
        new Suspect.Origin(
            largest.site(),
            largest.origin().library(),
            sites.stream().map(Map.Entry::getKey).toList(),
            sites.stream().map(Map.Entry::getValue).toList()),
        new Suspect.HeldBy(
            largest.holder(),
            largest.path(),
            whole(parts, s -> s.heldBy().entries()),
            largest.heldBy().alsoHeldBy(),
            whole(parts, s -> s.heldBy().retainedBytes()),
            holders(parts)),
        new Suspect.Size(
            live.bytes(),
            live.low(),
            live.high(),
            Figures.sum(parts, s -> s.size().reservedBytes()),
            live.isKnown()
                && parts.stream().anyMatch(s -> s.size().lowerBound() || s.liveBytes() < 0),
            Figures.sum(parts, s -> s.size().count())),
        new Suspect.Trend(
            Figures.sum(parts, s -> s.trend().bytesPerSecond()),
            largest.trend().since(),
            soonest,
            firstFull.trend().limit(),
            largest.trend().curve()),
        new Suspect.Metaspace(
            Figures.sum(parts, s -> s.metaspace().loaders()),
            whole(parts, s -> s.metaspace().classes()),
            Figures.sum(parts, s -> s.metaspace().bytes())),
        largest.detection());
  }

  /**
   * The holders of all JVMs by fingerprint. In a JVM whose leak has just one, that is all of it.
   */
  private static List<Part> holders(List<Suspect> leaks) {
    if (leaks.size() == 1 || leaks.stream().allMatch(leak -> leak.heldBy().parts().isEmpty())) {
      return leaks.get(0).heldBy().parts();
    }
    Map<String, Part> sums = new LinkedHashMap<>();
    for (Suspect leak : leaks) {
      Part whole =
          new Part(
              leak.holder(),
              leak.path(),
              leak.fingerprint(),
              leak.liveBytes(),
              leak.heldBy().entries());
      for (Part part : leak.heldBy().parts().isEmpty() ? List.of(whole) : leak.heldBy().parts()) {
        sums.merge(
            part.fingerprint(),
            part,
            (a, b) ->
                new Part(
                    a.holder(),
                    a.path(),
                    a.fingerprint(),
                    a.liveBytes() + b.liveBytes(),
                    Math.min(a.entries(), b.entries()) < 0
                        ? Emission.UNKNOWN
                        : a.entries() + b.entries()));
      }
    }
    return sums.values().stream()
        .sorted(Comparator.comparingLong(Part::liveBytes).reversed())
        .toList();
  }

  /** A sum that is known only if all of its parts are. */
  private static long whole(List<Suspect> parts, ToLongFunction<Suspect> figure) {
    return parts.stream().mapToLong(figure).allMatch(value -> value >= 0)
        ? Figures.sum(parts, figure)
        : Emission.UNKNOWN;
  }

  private static List<Map.Entry<Site, Long>> sites(List<Suspect> parts) {
    Map<Site, Long> bytes = new LinkedHashMap<>();
    for (Suspect part : parts) {
      for (int i = 0;
          i < Math.min(part.origin().sites().size(), part.origin().siteBytes().size());
          i++) {
        bytes.merge(part.origin().sites().get(i), part.origin().siteBytes().get(i), Long::sum);
      }
    }
    return bytes.entrySet().stream()
        .sorted(Map.Entry.<Site, Long>comparingByValue().reversed())
        .toList();
  }

  /** The names of the JVMs that have it. */
  public List<String> instances() {
    return occurrences.stream().map(Occurrence::instance).distinct().toList();
  }
}
