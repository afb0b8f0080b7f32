package dev.linger.junit;

import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Category;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Live memory after a round of repetitions.
 *
 * @param repetitions all of them so far
 * @param sites largest first
 * @param exactBytes exact heap bytes by type
 */
record Reading(long repetitions, List<LiveSite> sites, Map<String, Long> exactBytes) {
  /** By chance, a cache that only turns over rises this far twice running once in 25,000 runs. */
  private static final double STANDARD_ERRORS = 2.5;

  /** Memory that grew in every round. The rate is that of the last. */
  record GrowingSite(LiveSite largest, double bytesPerRepetition) {}

  private record Source(Category category, String type, String caller) {
    static Source of(LiveSite live) {
      Site site = live.site();
      return new Source(site.category(), site.type(), Site.method(site.caller()));
    }
  }

  /** What grew from each reading to the next, beyond sampling noise. The fastest comes first. */
  static List<GrowingSite> leaks(List<Reading> readings) {
    List<Map<Source, List<LiveSite>>> levels = readings.stream().map(Reading::bySource).toList();
    int last = readings.size() - 1;
    List<GrowingSite> leaks = new ArrayList<>();
    levels
        .get(last)
        .forEach(
            (source, sites) -> {
              long rise = 0;
              for (int i = 1; i <= last; i++) {
                Size before = size(levels.get(i - 1), source);
                Size after = size(levels.get(i), source);
                rise = after.bytes() - before.bytes();
                if (rise <= STANDARD_ERRORS * Math.sqrt(before.variance() + after.variance())) {
                  return;
                }
              }
              Reading previous = readings.get(last - 1);
              Reading latest = readings.get(last);
              if (latest.bearsOut(source, rise, previous)) {
                leaks.add(
                    new GrowingSite(
                        sites.get(0),
                        (double) rise / (double) (latest.repetitions - previous.repetitions)));
              }
            });
    leaks.sort(Comparator.comparingDouble(GrowingSite::bytesPerRepetition).reversed());
    return leaks;
  }

  /** Softly held memory is no leak: the JVM frees it before it runs out. */
  private Map<Source, List<LiveSite>> bySource() {
    return sites.stream()
        .filter(site -> site.path() == null || !site.path().soft())
        .collect(Collectors.groupingBy(Source::of));
  }

  private static Size size(Map<Source, List<LiveSite>> level, Source source) {
    return Size.sum(level.getOrDefault(source, List.of()).stream().map(LiveSite::live).toList());
  }

  /** Whether the class histogram shows at least half of a rise, or has nothing to say about it. */
  private boolean bearsOut(Source source, long rise, Reading previous) {
    Long now = source.category == Category.HEAP ? exactBytes.get(source.type) : null;
    return now == null || 2 * (now - previous.exactBytes.getOrDefault(source.type, 0L)) >= rise;
  }
}
