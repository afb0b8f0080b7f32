package dev.linger.analyzer.format;

import dev.linger.events.OwnCode;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The part of a leak that one line of code makes: the user's line, if the stack has one. */
record SiteShare(String frame, String type, long bytes) {
  private static final int MOST = 4;
  private static final double SMALLEST = 0.02;

  /** The main parts, the largest first, or none if one line makes all of it. */
  static List<SiteShare> of(Suspect suspect, OwnCode own) {
    Map<String, SiteShare> byFrame = new LinkedHashMap<>();
    for (int i = 0;
        i < Math.min(suspect.origin().sites().size(), suspect.origin().siteBytes().size());
        i++) {
      Site site = suspect.origin().sites().get(i);
      String frame = own.frameOf(site).orElse(site.caller());
      byFrame.merge(
          frame,
          new SiteShare(frame, site.type(), suspect.origin().siteBytes().get(i)),
          (larger, other) -> new SiteShare(frame, larger.type, larger.bytes + other.bytes));
    }
    List<SiteShare> main =
        byFrame.values().stream()
            .filter(share -> (double) share.bytes >= SMALLEST * (double) suspect.liveBytes())
            .sorted(Comparator.comparingLong(SiteShare::bytes).reversed())
            .limit(MOST)
            .toList();
    return main.size() > 1 ? main : List.of();
  }
}
