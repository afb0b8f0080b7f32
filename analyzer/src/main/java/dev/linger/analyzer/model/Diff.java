package dev.linger.analyzer.model;

import dev.linger.analyzer.model.Change.Trend;
import dev.linger.events.Emission;
import dev.linger.events.OwnCode;
import dev.linger.events.Part;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Limits;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.judge.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two reports, matched by fingerprint.
 *
 * <p>Among thousands of sites, many differ by two standard errors through chance alone. A change
 * counts as real only beyond {@code sqrt(2 ln(n / 0.05))} of them, for {@code n} comparisons. By
 * the normal tail bound, fewer than one diff in twenty then shows any false change at all.
 *
 * @param suspects every leak of either report and all growth that is undecided, the largest change
 *     first
 * @param sites the sites that really changed, the largest change first
 * @param unchangedSites how many others there are
 */
public record Diff(
    Report before, Report after, List<Change> suspects, List<Change> sites, int unchangedSites) {

  private static final double FALSE_ALARMS = 0.05;

  private record Side(Site site, @Nullable RootPath path, Size size, String holder, long count) {
    static Side of(Suspect leak) {
      return new Side(leak.site(), leak.path(), Size.of(leak), leak.holder(), leak.size().count());
    }
  }

  public static Diff of(Report before, Report after) {
    long resolution = Math.max(resolution(before), resolution(after));
    List<Change> sites =
        before.hasSizes() && after.hasSizes()
            ? match(sitesOf(before), sitesOf(after), resolution, false)
            : List.of();
    List<Change> real = sites.stream().filter(site -> site.trend() != Trend.UNCHANGED).toList();
    return new Diff(
        before, after, leaks(before, after, resolution), real, sites.size() - real.size());
  }

  private static long resolution(Report report) {
    return Figures.most(report.instances(), jvm -> jvm.run().sampling().resolution());
  }

  /**
   * Each leak of either side, beside what the other side measured in the same holder, whatever its
   * verdict. Where it measured nothing, that means none only if it could have seen the leak.
   */
  private static List<Change> leaks(Report before, Report after, long resolution) {
    Map<String, Side> earlier = new LinkedHashMap<>();
    Map<String, Side> later = new LinkedHashMap<>();
    Set<String> matched = new HashSet<>();
    for (Suspect leak : open(after)) {
      later.put(leak.fingerprint(), Side.of(leak));
      measured(leak, before).ifPresent(then -> earlier.put(leak.fingerprint(), then));
      matched.addAll(fingerprints(leak));
    }
    for (Suspect leak : open(before)) {
      if (Collections.disjoint(matched, fingerprints(leak))) {
        earlier.put(leak.fingerprint(), Side.of(leak));
        measured(leak, after).ifPresent(now -> later.put(leak.fingerprint(), now));
      }
    }
    return match(earlier, later, resolution, true);
  }

  /** Its leaks, and its holders' growth that may yet be one. */
  private static List<Suspect> open(Report report) {
    return Stream.concat(
            report.suspects().stream().map(Finding::suspect),
            report.undecided().stream()
                .map(one -> one.finding().suspect())
                .filter(one -> one.path() != null || !one.site().stack().isEmpty()))
        .toList();
  }

  private static Stream<Suspect> growing(Report report) {
    return report.growing().stream().map(one -> one.finding().suspect());
  }

  /** Growth at the same pace counts even where the run was too short to make anything of it. */
  private static Optional<Side> measured(Suspect leak, Report other) {
    Optional<Side> same =
        Stream.concat(
                open(other).stream(),
                growing(other)
                    .filter(
                        one ->
                            one.trend().bytesPerSecond() * Limits.MARGIN
                                >= leak.trend().bytesPerSecond()))
            .filter(one -> !Collections.disjoint(fingerprints(one), fingerprints(leak)))
            .findFirst()
            .map(Side::of);
    return same.isPresent() || couldHaveSeen(other, leak)
        ? same
        : Optional.of(
            new Side(leak.site(), leak.path(), Size.UNKNOWN, leak.holder(), Emission.UNKNOWN));
  }

  /** The leaks of the earlier report whose growth the later one has measured too. */
  public List<Change> unfixed() {
    Set<String> earlier =
        before.suspects().stream()
            .flatMap(leak -> fingerprints(leak.suspect()).stream())
            .collect(Collectors.toSet());
    Set<String> still =
        open(after).stream()
            .filter(later -> !Collections.disjoint(earlier, fingerprints(later)))
            .map(Suspect::fingerprint)
            .collect(Collectors.toSet());
    return suspects.stream().filter(change -> still.contains(change.fingerprint())).toList();
  }

  /** Whether either side calls it a leak, and has not merely seen it grow. */
  public boolean isLeak(Change change) {
    return Stream.of(before, after)
        .flatMap(side -> side.suspects().stream())
        .anyMatch(leak -> fingerprints(leak.suspect()).contains(change.fingerprint()));
  }

  /**
   * Whether some JVM was watched for long enough, and closely enough, to show a leak of that pace.
   */
  private static boolean couldHaveSeen(Report report, Suspect leak) {
    double perMilli =
        leak.trend().bytesPerSecond() < 0 || leak.size().count() > 0
            ? Double.POSITIVE_INFINITY
            : (double) leak.trend().bytesPerSecond() / 1000;
    return report.instances().stream()
        .anyMatch(
            jvm ->
                (jvm.assessment().verdict() != Verdict.INCONCLUSIVE
                        || !jvm.assessment().undecided().isEmpty())
                    && (jvm.sampler() == Instance.Sampler.LINGER
                        || !leak.site().category().isNative())
                    && perMilli * (double) jvm.run().elapsed()
                        >= (double) jvm.assessment().floorBytes());
  }

  private static Set<String> fingerprints(Suspect leak) {
    return Stream.concat(
            Stream.of(leak.fingerprint()), leak.heldBy().parts().stream().map(Part::fingerprint))
        .collect(Collectors.toSet());
  }

  private static Map<String, Side> sitesOf(Report report) {
    Map<String, Side> sides = new LinkedHashMap<>();
    report.sites().stream()
        .filter(site -> site.live().isKnown())
        .collect(
            Collectors.groupingBy(LiveSite::fingerprint, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (fingerprint, parts) -> {
              LiveSite sum = LiveSite.sum(parts);
              sides.put(fingerprint, new Side(sum.site(), sum.path(), sum.live(), "", sum.count()));
            });
    return sides;
  }

  /** Where {@code presenceCounts}, being on one side only is a change whatever the size. */
  private static List<Change> match(
      Map<String, Side> before, Map<String, Side> after, long resolution, boolean presenceCounts) {
    Map<String, Side> all = new LinkedHashMap<>(before);
    all.putAll(after);
    double z = Math.sqrt(2 * Math.log(all.size() / FALSE_ALARMS));
    List<Change> changes = new ArrayList<>();
    all.forEach(
        (fingerprint, side) -> {
          Side old = before.get(fingerprint);
          Size from = old == null ? Size.ZERO : old.size;
          Size to = after.containsKey(fingerprint) ? side.size : Size.ZERO;
          // Less than one sample's worth of heap may just have been missed on the other side.
          double noise =
              Math.max(
                  z * Math.sqrt(from.variance() + to.variance()),
                  side.site.category().isNative() ? 0 : (double) resolution);
          boolean real = (double) Math.abs(to.bytes() - from.bytes()) > noise;
          Trend trend;
          if ((real || presenceCounts) && (old == null || !after.containsKey(fingerprint))) {
            trend = old == null ? Trend.APPEARED : Trend.VANISHED;
          } else if (!from.isKnown() || !to.isKnown()) {
            trend = Trend.UNKNOWN;
          } else {
            trend = !real ? Trend.UNCHANGED : to.bytes() > from.bytes() ? Trend.GREW : Trend.SHRANK;
          }
          long none = Math.min(0, side.count);
          changes.add(
              new Change(
                  trend,
                  fingerprint,
                  side.site,
                  side.path,
                  from,
                  to,
                  side.holder,
                  old == null ? none : old.count,
                  after.containsKey(fingerprint) ? side.count : none));
        });
    changes.sort(Comparator.comparingLong(change -> -Math.abs(change.bytes())));
    return changes;
  }

  /** The user's packages on either side. */
  public OwnCode ownCode() {
    return new OwnCode(
        Stream.of(before, after)
            .flatMap(side -> side.ownCode().packages().stream())
            .distinct()
            .toList());
  }

  /** What makes the two reports hard to compare. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (suspects.stream().anyMatch(leak -> leak.before().isKnown() && !leak.after().isKnown())
        && after.hasSizes()) {
      notes.add(
          "The later run could not have seen a leak of the earlier one, so that is not shown to be fixed.");
    }
    if (suspects.stream().anyMatch(leak -> leak.after().isKnown() && !leak.before().isKnown())
        && before.hasSizes()) {
      notes.add(
          "The earlier run could not have seen a leak of the later one, so that may not be new.");
    }
    if (!before.hasSizes() || !after.hasSizes()) {
      notes.add("The JDK's own samples have no sizes, so sites cannot be compared.");
    }
    if (before.instances().size() != after.instances().size()) {
      notes.add(
          "Sizes are sums over %s JVMs before and %s after."
              .formatted(before.instances().size(), after.instances().size()));
    }
    long first = before.leading().run().elapsed();
    long second = after.leading().run().elapsed();
    if (Math.max(first, second) > 1.25 * (double) Math.min(first, second)) {
      notes.add(
          "The recordings cover %s and %s, and a leak's size depends on that."
              .formatted(Units.duration(first), Units.duration(second)));
    }
    return notes;
  }
}
