package dev.linger.analyzer.model;

import dev.linger.events.Emission;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import org.jspecify.annotations.Nullable;

/**
 * How one leak or site differs between two reports. Its size is zero where it is absent.
 *
 * @param holder a leak's holder; empty for a site
 * @param beforeCount its descriptors or classes, or {@code -1} for other categories
 */
public record Change(
    Trend trend,
    String fingerprint,
    Site site,
    @Nullable RootPath path,
    Size before,
    Size after,
    String holder,
    long beforeCount,
    long afterCount) {

  /** Makes one that has no holder and no counts. */
  public Change(
      Trend trend,
      String fingerprint,
      Site site,
      @Nullable RootPath path,
      Size before,
      Size after) {
    this(trend, fingerprint, site, path, before, after, "", Emission.UNKNOWN, Emission.UNKNOWN);
  }

  /** What happened to it. */
  public enum Trend {
    APPEARED,
    GREW,
    SHRANK,
    VANISHED,
    /** Any difference is within sampling noise. */
    UNCHANGED,
    /** One of the reports gives no size, or could not have seen it. */
    UNKNOWN
  }

  public boolean isSized() {
    return before.isKnown() && after.isKnown();
  }

  /** The difference in bytes, or zero if there is no telling. */
  public long bytes() {
    return isSized() ? after.bytes() - before.bytes() : 0;
  }
}
