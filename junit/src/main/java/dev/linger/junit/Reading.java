package dev.linger.junit;

import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Category;
import dev.linger.events.Site;
import dev.linger.events.verdict.Curve;
import dev.linger.events.verdict.Growth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Live memory after a round of repetitions.
 *
 * @param repetitions all of them so far
 * @param sites largest first
 * @param exactBytes exact heap bytes by type
 */
record Reading(long repetitions, List<LiveSite> sites, Map<String, Long> exactBytes) {

  /** Memory that grew in every round. The rate is that of the last. */
  record GrowingSite(LiveSite largest, double bytesPerRepetition) {}

  private record Source(Category category, String type, String caller) {
    static Source of(LiveSite live) {
      Site site = live.site();
      return new Source(site.category(), site.type(), Site.method(site.caller()));
    }
  }

  /**
   * What passes the test for {@link Growth}, with repetitions as its clock. The fastest comes
   * first.
   */
  static List<GrowingSite> leaks(List<Reading> readings) {
    List<Map<Source, List<LiveSite>>> levels = readings.stream().map(Reading::bySource).toList();
    int last = readings.size() - 1;
    List<GrowingSite> leaks = new ArrayList<>();
    levels
        .get(last)
        .forEach(
            (source, sites) -> {
              NavigableMap<Long, Curve.Level> curve = new TreeMap<>();
              for (int i = 0; i <= last; i++) {
                Size size = size(levels.get(i), source);
                curve.put(
                    readings.get(i).repetitions,
                    Curve.Level.reading((double) size.bytes(), size.variance()));
              }
              Growth growth =
                  Growth.of(Curve.ofReadings(curve), curve.firstKey(), curve.lastKey(), 0);
              long rise =
                  size(levels.get(last), source).bytes()
                      - size(levels.get(last - 1), source).bytes();
              Reading previous = readings.get(last - 1);
              Reading latest = readings.get(last);
              if (growth.shape().isRising() && latest.bearsOut(source, rise, previous)) {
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
