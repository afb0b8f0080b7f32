package dev.linger.analyzer.model;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Turnover;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.common.Fingerprint;
import dev.linger.events.verdict.common.Samples;
import dev.linger.events.verdict.group.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One site's live memory. Times are in milliseconds.
 *
 * @param growthBytesPerSecond the net change over the last half of the run
 * @param path the path that holds most of it
 * @param fingerprint the same across runs and changed line numbers
 */
public record SiteTotal(
    Site site,
    Estimate live,
    long reservedBytes,
    long objects,
    int samples,
    long medianAge,
    long growthBytesPerSecond,
    boolean lowerBound,
    @Nullable RootPath path,
    String fingerprint) {

  /** Every site with live memory, largest first. */
  public static List<SiteTotal> of(Emission emission) {
    Map<Site, List<Sample>> samples =
        emission.samples().stream()
            .collect(Collectors.groupingBy(Sample::site, LinkedHashMap::new, Collectors.toList()));
    Map<Site, List<Turnover>> turnover =
        emission.turnover().stream().collect(Collectors.groupingBy(Turnover::site));
    long now = emission.run().elapsed();
    List<SiteTotal> totals = new ArrayList<>();
    samples.forEach(
        (site, all) -> {
          History history = new History(now);
          all.forEach(sample -> history.add(sample, 1));
          turnover.getOrDefault(site, List.of()).forEach(row -> history.add(row, 1));
          if (!history.live().isEmpty()) {
            totals.add(total(site, history, now));
          }
        });
    totals.sort(Comparator.comparingDouble((SiteTotal total) -> total.live().bytes()).reversed());
    return totals;
  }

  private static SiteTotal total(Site site, History history, long now) {
    List<Sample> live = history.live();
    Estimate estimate = Estimate.of(live);
    long reserved = live.stream().mapToLong(Sample::weight).sum();
    double change = history.at(now).bytes() - history.at(now / 2).bytes();
    RootPath path = Samples.heaviestPath(live);
    return new SiteTotal(
        site,
        estimate,
        reserved,
        Math.round(
            live.stream().mapToDouble(s -> (double) s.weight() / Math.max(1, s.size())).sum()),
        live.size(),
        now - medianBirth(live, reserved),
        Math.round(change * estimate.bytes() / Math.max(1, reserved) * 2000 / Math.max(1, now)),
        live.stream().anyMatch(Sample::partial),
        path == null || site.category() == Category.CLASS_LOADER ? path : path.fromLastStatic(),
        Fingerprint.of(site));
  }

  private static long medianBirth(List<Sample> live, long weight) {
    long seen = 0;
    long birth = 0;
    for (Sample sample : live.stream().sorted(Comparator.comparingLong(Sample::bornAt)).toList()) {
      if (seen * 2 < weight) {
        birth = sample.bornAt();
      }
      seen += sample.weight();
    }
    return birth;
  }
}
