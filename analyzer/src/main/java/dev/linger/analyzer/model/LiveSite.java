package dev.linger.analyzer.model;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One site's live memory. Where {@code live} is unknown, so are its objects and growth.
 *
 * @param reservedBytes {@code -1} unless the site takes address space
 * @param medianAge in milliseconds
 */
public record LiveSite(
    Site site,
    @Nullable RootPath path,
    String fingerprint,
    Size live,
    long reservedBytes,
    long objects,
    long samples,
    long medianAge,
    long growthBytesPerSecond,
    boolean lowerBound) {

  public static final Comparator<LiveSite> LARGEST_FIRST =
      Comparator.comparingLong((LiveSite site) -> site.live.bytes())
          .thenComparingLong(LiveSite::samples)
          .reversed();

  static LiveSite of(SiteTotal total) {
    return new LiveSite(
        total.site(),
        total.path(),
        total.fingerprint(),
        Size.of(total.live()),
        total.site().category().isVirtual() ? total.reservedBytes() : Emission.UNKNOWN,
        total.objects(),
        total.samples(),
        total.medianAge(),
        total.growthBytesPerSecond(),
        total.lowerBound());
  }

  /** Its descriptors or classes, or {@code -1} for a site whose bytes say more. */
  public long count() {
    Category category = site.category();
    return category == Category.DESCRIPTOR || category == Category.CLASSES
        ? objects
        : Emission.UNKNOWN;
  }

  /** Adds sites up. The stack, path and age are those of the largest. */
  static LiveSite sum(List<LiveSite> parts) {
    LiveSite largest = Collections.min(parts, LARGEST_FIRST);
    return new LiveSite(
        largest.site,
        largest.path,
        largest.fingerprint,
        Size.sum(parts.stream().map(LiveSite::live).toList()),
        Figures.sum(parts, LiveSite::reservedBytes),
        Figures.sum(parts, LiveSite::objects),
        Figures.sum(parts, LiveSite::samples),
        largest.medianAge,
        parts.stream().mapToLong(LiveSite::growthBytesPerSecond).sum(),
        parts.stream().anyMatch(part -> part.lowerBound || !part.live.isKnown())
            && largest.live.isKnown());
  }
}
