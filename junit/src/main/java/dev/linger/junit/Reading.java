package dev.linger.junit;

import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Category;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Limits;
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

  /** Memory that grew in every round. The rate is that of the last. */
  record GrowingSite(LiveSite largest, double bytesPerRepetition) {}

  private record Source(Category category, String type, String caller) {
    static Source of(LiveSite live) {
      Site site = live.site();
      return new Source(site.category(), site.type(), Site.method(site.caller()));
    }
  }

  /**
   * What rose by more than its sampling error in the last round, and at a like pace in the round
   * before. The fastest comes first.
   */
  static List<GrowingSite> leaks(List<Reading> readings) {
    List<Map<Source, List<LiveSite>>> levels = readings.stream().map(Reading::bySource).toList();
    int last = readings.size() - 1;
    List<GrowingSite> leaks = new ArrayList<>();
    levels
        .get(last)
        .forEach(
            (source, sites) -> {
              Size first = size(levels.get(0), source);
              Size middle = size(levels.get(last - 1), source);
              Size end = size(levels.get(last), source);
              Reading previous = readings.get(last - 1);
              Reading latest = readings.get(last);
              long rise = end.bytes() - middle.bytes();
              double pace = (double) rise / (double) (latest.repetitions - previous.repetitions);
              double paceBefore =
                  (double) (middle.bytes() - first.bytes())
                      / (double) (previous.repetitions - readings.get(0).repetitions);
              if (rise > Limits.STANDARD_ERRORS * Math.sqrt(middle.variance() + end.variance())
                  && paceBefore * Limits.MARGIN >= pace
                  && latest.bearsOut(source, rise, previous)) {
                leaks.add(new GrowingSite(sites.get(0), pace));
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
