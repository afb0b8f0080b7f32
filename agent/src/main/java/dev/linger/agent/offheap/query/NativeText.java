package dev.linger.agent.offheap.query;

import dev.linger.NativeMemory;
import dev.linger.agent.host.Printable;
import dev.linger.agent.offheap.state.RegionMap;
import dev.linger.events.Category;
import dev.linger.events.NativeTotal;
import dev.linger.events.Site;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Lays an overview out like {@code jcmd VM.native_memory}, with its changes since a baseline if
 * any.
 */
final class NativeText {
  private static final int MOST_SITES = 100;
  private static final int MOST_REGIONS = 200;
  private static final int FRAMES = 12;
  private static final long NOTABLE_GROWTH = 8 << 20;

  private final StringBuilder text = new StringBuilder("Native Memory Tracking (Linger):\n");
  private final NativeMemory.Scale scale;
  private final MemoryOverview now;
  private final MemoryOverview before;

  NativeText(MemoryOverview now, MemoryOverview before, NativeMemory.Scale scale) {
    this.now = now;
    this.before = before;
    this.scale = scale;
  }

  static String amount(long bytes, NativeMemory.Scale scale) {
    long unit =
        switch (scale) {
          case KB -> 1L << 10;
          case MB -> 1L << 20;
          case GB -> 1L << 30;
        };
    return Math.round((double) bytes / (double) unit) + scale.name();
  }

  private String amount(long bytes, long earlier) {
    String change = amount(Math.abs(bytes - earlier), scale);
    return amount(bytes, scale)
        + (change.startsWith("0") ? "" : (bytes > earlier ? " +" : " -") + change);
  }

  private String amount(ToLongFunction<MemoryOverview> figure) {
    return amount(figure.applyAsLong(now), figure.applyAsLong(before));
  }

  private static String count(long count, long earlier) {
    return "#"
        + count
        + (count == earlier ? "" : String.format(Locale.ROOT, " %+d", count - earlier));
  }

  private void line(String line) {
    text.append(Printable.of(line)).append('\n');
  }

  private void row(String label, String figures) {
    line(String.format(Locale.ROOT, "-%26s %s", label, figures));
  }

  NativeText summary() {
    line("");
    line(
        "Total: reserved="
            + amount(p -> p.sum(NativeTotal::reserved))
            + ", committed="
            + amount(p -> p.sum(NativeTotal::committed)));
    for (int i = 0; i < now.totals().size(); i++) {
      NativeTotal total = now.totals().get(i);
      NativeTotal earlier = before.totals().get(i);
      if (total.count() > 0 || earlier.count() > 0) {
        Category category = total.category();
        row(
            category.label(),
            "(reserved="
                + amount(total.reserved(), earlier.reserved())
                + ", committed="
                + amount(total.committed(), earlier.committed())
                + (total.resident() < 0
                    ? ""
                    : ", resident=" + amount(total.resident(), Math.max(0, earlier.resident())))
                + " "
                + count(total.count(), earlier.count())
                + ")"
                + (category.isSampled()
                    ? " sampled"
                    : category.isEstimated()
                        ? " estimated"
                        : category == Category.NETTY_BUFFER ? " inside the pools" : ""));
      }
    }
    line("");
    line("Classes: " + count(now.classes(), before.classes()));
    if (now.resident() >= 0) {
      reconcile();
    }
    return this;
  }

  private void reconcile() {
    line("");
    line("Process: resident=" + amount(MemoryOverview::resident));
    row("Java Heap", amount(MemoryOverview::heap) + " (as much as has been used)");
    row(
        "JVM",
        amount(MemoryOverview::jvm)
            + (now.jvmFromNmt()
                ? " (committed, from NMT)"
                : " (metaspace and code, from the memory pools)"));
    row("Tracked", amount(MemoryOverview::tracked));
    row(
        "Unexplained",
        amount(MemoryOverview::unexplained)
            + (now.unexplained() < 0 ? " (some committed memory is not resident)" : ""));
    if (now.unexplained() - before.unexplained() > NOTABLE_GROWTH) {
      line("");
      line(
          "Unexplained memory grew. Try "
              + (now.jvmFromNmt() ? "" : "-XX:NativeMemoryTracking=summary for the JVM's own, and ")
              + "a report's pools to tell fragmentation from memory in use.");
    }
  }

  NativeText regions() {
    List<RegionMap.Region> regions =
        now.regions().stream()
            .filter(region -> region.site().category() != Category.THREAD_STACK)
            .toList();
    if (!regions.isEmpty()) {
      line("");
      line("Virtual memory map:");
    }
    for (RegionMap.Region region : regions.subList(0, Math.min(MOST_REGIONS, regions.size()))) {
      line("");
      line(
          range(region.start(), region.end())
              + " reserved "
              + amount(region.size(), scale)
              + " for "
              + region.site().type()
              + " from");
      stack(region.site(), "    ");
      for (RegionMap.Piece piece : region.pieces().values().stream().limit(MOST_REGIONS).toList()) {
        line(
            "        "
                + range(piece.start(), piece.end())
                + " committed "
                + amount(piece.end() - piece.start(), scale)
                + (region.site().category().isVirtual() ? "" : " from"));
        if (!region.site().category().isVirtual()) {
          stack(piece.site(), "            ");
        }
      }
    }
    omitted(regions.size() - MOST_REGIONS, "regions");
    return this;
  }

  /** The sites by size, or by change if there is a baseline. */
  NativeText sites(boolean changesOnly) {
    ToLongFunction<Site> rank =
        site -> Math.abs(size(usage(now, site)) - (changesOnly ? size(usage(before, site)) : 0));
    List<Site> sites =
        Stream.concat(now.sites().keySet().stream(), before.sites().keySet().stream())
            .distinct()
            .filter(site -> rank.applyAsLong(site) > 0)
            .sorted(Comparator.comparingLong(rank).reversed())
            .toList();
    line("");
    line("Details:");
    for (Site site : sites.subList(0, Math.min(MOST_SITES, sites.size()))) {
      MemoryOverview.Usage usage = usage(now, site);
      MemoryOverview.Usage earlier = usage(before, site);
      line("");
      stack(site, "");
      line(
          "    (reserved="
              + amount(usage.reserved(), earlier.reserved())
              + ", committed="
              + amount(usage.committed(), earlier.committed())
              + " type="
              + site.category().label()
              + " "
              + count(Math.round(usage.count()), Math.round(earlier.count()))
              + ") "
              + site.type()
              + (usage.exact() && earlier.exact() ? "" : ", sampled"));
    }
    omitted(sites.size() - MOST_SITES, "sites");
    return this;
  }

  private static long size(MemoryOverview.Usage usage) {
    return usage.reserved() + usage.committed();
  }

  private static MemoryOverview.Usage usage(MemoryOverview overview, Site site) {
    return overview.sites().getOrDefault(site, MemoryOverview.Usage.NONE);
  }

  private void stack(Site site, String indent) {
    site.stack().stream().limit(FRAMES).forEach(frame -> line(indent + frame));
  }

  private void omitted(int count, String what) {
    if (count > 0) {
      line("");
      line("(" + count + " more " + what + " are not shown)");
    }
  }

  private static String range(long start, long end) {
    return String.format(Locale.ROOT, "[0x%016x - 0x%016x]", start, end);
  }

  @Override
  public String toString() {
    return text.toString().stripTrailing();
  }
}
