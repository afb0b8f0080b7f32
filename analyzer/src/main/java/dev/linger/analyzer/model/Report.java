package dev.linger.analyzer.model;

import dev.linger.events.NativeTotal;
import dev.linger.events.OwnCode;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.judge.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The verdict on one or more JVMs. One leaking JVM makes it a leak, and it is healthy only if all
 * of them are.
 *
 * @param instances never empty; those that leak come first, then the inconclusive ones
 * @param warnings what was wrong with the files
 * @param ownCode the user's packages in all of the JVMs
 */
public record Report(
    Verdict verdict,
    List<Instance> instances,
    List<Finding> suspects,
    List<Finding> earlierFindings,
    List<LiveSite> sites,
    List<String> warnings,
    OwnCode ownCode) {

  /** Makes one that takes the user's packages from its JVMs. */
  public Report(
      Verdict verdict,
      List<Instance> instances,
      List<Finding> suspects,
      List<Finding> earlierFindings,
      List<LiveSite> sites,
      List<String> warnings) {
    this(
        verdict,
        instances,
        suspects,
        earlierFindings,
        sites,
        warnings,
        new OwnCode(instances.stream().flatMap(Report::packages).distinct().toList()));
  }

  /** A holder or pool that grows, and why it is not called a leak in the worst JVM that has it. */
  public record Growing(Finding finding, String reason) {}

  private static final String MAIN = ".main";
  private static final List<Verdict> WORST_FIRST =
      List.of(Verdict.LEAK, Verdict.INCONCLUSIVE, Verdict.HEALTHY);

  /** Merges JVMs, of which there is at least one. */
  public static Report of(List<Instance> jvms, List<String> warnings) {
    List<Instance> instances =
        jvms.stream()
            .sorted(Comparator.comparingInt(jvm -> WORST_FIRST.indexOf(jvm.assessment().verdict())))
            .toList();
    List<LiveSite> sites =
        instances.stream()
            .flatMap(jvm -> jvm.sites().stream())
            .collect(Collectors.groupingBy(LiveSite::site, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(LiveSite::sum)
            .sorted(LiveSite.LARGEST_FIRST)
            .toList();
    return new Report(
        instances.get(0).assessment().verdict(),
        instances,
        Finding.merge(instances, jvm -> jvm.assessment().suspects()),
        Finding.merge(instances, jvm -> jvm.assessment().earlierFindings()),
        sites,
        List.copyOf(warnings));
  }

  /** A recording that names no packages may still show the main class in its stacks. */
  private static Stream<String> packages(Instance jvm) {
    if (!jvm.run().packages().isEmpty()) {
      return jvm.run().packages().stream();
    }
    // The innermost, since a launcher's main method calls the application's.
    return jvm.sites().stream()
        .map(
            site ->
                site.site().stack().stream()
                    .map(Site::method)
                    .filter(method -> method.endsWith(MAIN) && !Site.isPlatform(method))
                    .findFirst())
        .flatMap(Optional::stream)
        .limit(1)
        .map(method -> OwnCode.projectOf(method.substring(0, method.length() - MAIN.length())));
  }

  /** The same report with other packages as the user's own. None leave it as it is. */
  public Report withPackages(List<String> packages) {
    return packages.isEmpty()
        ? this
        : new Report(
            verdict, instances, suspects, earlierFindings, sites, warnings, new OwnCode(packages));
  }

  public boolean isMerged() {
    return instances.size() > 1;
  }

  /** The JVM whose details stand for all: the one with the most of the worst leak, if any. */
  public Instance leading() {
    return suspects.isEmpty() ? instances.get(0) : largestIn(suspects.get(0));
  }

  /** The JVM that has the most of a leak. The leak's times are that JVM's. */
  public Instance largestIn(Finding finding) {
    return instances.stream()
        .filter(jvm -> jvm.name().equals(finding.instances().get(0)))
        .findFirst()
        .orElseThrow();
  }

  /** Whether any site has a size. The JDK's own samples have none. */
  public boolean hasSizes() {
    return instances.stream().anyMatch(jvm -> jvm.sampler() == Instance.Sampler.LINGER);
  }

  /** The smallest steady growth that would have been found in every JVM, or {@code -1}. */
  public long floorBytes() {
    return Figures.most(instances, jvm -> jvm.assessment().floorBytes());
  }

  /** Why the verdict is healthy, or what the inconclusive JVMs lack. */
  public List<String> reasons() {
    return perInstance(
        jvm ->
            verdict == Verdict.HEALTHY || jvm.assessment().verdict() != Verdict.HEALTHY
                ? jvm.assessment().reasons()
                : List.of());
  }

  /** What grows and is not called a leak, fastest first. */
  public List<Growing> growing() {
    Map<String, String> reasons = new HashMap<>();
    instances.stream()
        .flatMap(jvm -> jvm.assessment().growing().stream())
        .forEach(other -> reasons.putIfAbsent(other.suspect().fingerprint(), other.reason()));
    return Finding.merge(
            instances,
            jvm -> jvm.assessment().growing().stream().map(Assessment.Growing::suspect).toList())
        .stream()
        .sorted(Comparator.comparingLong(finding -> -finding.suspect().trend().bytesPerSecond()))
        .map(
            finding ->
                new Growing(finding, reasons.getOrDefault(finding.suspect().fingerprint(), "")))
        .toList();
  }

  /** The part of that which may yet be a leak in some JVM. */
  public List<Growing> undecided() {
    Set<String> fingerprints =
        instances.stream()
            .flatMap(jvm -> jvm.assessment().undecided().stream())
            .map(Suspect::fingerprint)
            .collect(Collectors.toSet());
    return growing().stream()
        .filter(other -> fingerprints.contains(other.finding().suspect().fingerprint()))
        .toList();
  }

  public List<String> notes() {
    return perInstance(jvm -> jvm.assessment().notes());
  }

  public List<String> blindSpots() {
    return perInstance(jvm -> jvm.run().blindSpots());
  }

  /** The native totals of all JVMs, by category. */
  public List<NativeTotal> nativeTotals() {
    return instances.stream()
        .flatMap(jvm -> jvm.nativeTotals().stream())
        .collect(Collectors.groupingBy(NativeTotal::category, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            same ->
                new NativeTotal(
                    same.get(0).category(),
                    Figures.sum(same, NativeTotal::count),
                    Figures.sum(same, NativeTotal::reserved),
                    Figures.sum(same, NativeTotal::committed),
                    Figures.sum(same, NativeTotal::resident)))
        .toList();
  }

  /** Each JVM's lines under its name. A line that holds for all of them comes once, without. */
  private List<String> perInstance(Function<Instance, List<String>> lines) {
    return instances.stream()
        .flatMap(
            jvm ->
                lines.apply(jvm).stream()
                    .map(
                        line ->
                            instances.stream().allMatch(other -> lines.apply(other).contains(line))
                                ? line
                                : jvm.name() + ": " + line))
        .distinct()
        .toList();
  }
}
