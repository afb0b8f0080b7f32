package dev.linger.agent.offheap.query;

import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.offheap.state.NativeInventory;
import dev.linger.agent.offheap.state.NativeState;
import dev.linger.agent.offheap.state.RegionMap;
import dev.linger.events.Category;
import dev.linger.events.NativeTotal;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * The process's memory at one moment, for the text reports.
 *
 * @param resident the process's anonymous and shared memory, or -1
 * @param jvm what the JVM has committed for itself
 * @param sites by site: exact for regions, and estimated from the samples for blocks
 */
record MemoryOverview(
    List<NativeTotal> totals,
    long resident,
    long heap,
    long jvm,
    boolean jvmFromNmt,
    long classes,
    Map<Site, Usage> sites,
    List<RegionMap.Region> regions) {

  record Usage(long reserved, long committed, double count, boolean exact) {
    static final Usage NONE = new Usage(0, 0, 0, true);

    Usage plus(Usage other) {
      return new Usage(
          reserved + other.reserved,
          committed + other.committed,
          count + other.count,
          exact && other.exact);
    }
  }

  static MemoryOverview of(NativeState state, JvmGauges gauges) {
    state.refresh();
    NativeInventory inventory = state.inventory();
    Map<Site, Usage> sites = new HashMap<>();
    for (Sample sample : inventory.blockSamples()) {
      double count = (double) sample.weight() / (double) Math.max(1, sample.size());
      sites.merge(
          sample.site(),
          new Usage(
              sample.weight(),
              Math.round((double) sample.weight() * sample.residentShare()),
              count,
              sample.variance() == 0),
          Usage::plus);
    }
    List<RegionMap.Region> regions = new ArrayList<>();
    for (RegionMap.Region region : inventory.regions()) {
      regions.add(
          new RegionMap.Region(
              region.start(), region.end(), region.site(), new TreeMap<>(region.pieces())));
      sites.merge(region.site(), new Usage(region.size(), 0, 1, true), Usage::plus);
      for (RegionMap.Piece piece : region.pieces().values()) {
        Site site = new Site(region.site().category(), region.site().type(), piece.site().stack());
        sites.merge(site, new Usage(0, piece.end() - piece.start(), 0, true), Usage::plus);
      }
    }
    OptionalLong nmt = gauges.committedByNmt();
    return new MemoryOverview(
        inventory.totals(),
        gauges.resident(gauges.process().status()),
        gauges.residentHeap(),
        nmt.orElseGet(gauges::committedPools),
        nmt.isPresent(),
        gauges.loadedClasses(),
        sites,
        regions);
  }

  /**
   * The sum of a figure over the categories. Netty's buffers lie inside its pools, and descriptors
   * in the kernel.
   */
  long sum(ToLongFunction<NativeTotal> figure) {
    return totals.stream()
        .filter(
            total ->
                total.category() != Category.NETTY_BUFFER
                    && total.category() != Category.DESCRIPTOR)
        .mapToLong(figure)
        .sum();
  }

  /** What lies in the process's own memory, which a file's pages do not. */
  long tracked() {
    return sum(
        total ->
            total.category() == Category.MAPPED_FILE
                ? 0
                : total.resident() >= 0 ? total.resident() : total.committed());
  }

  long unexplained() {
    return resident - heap - jvm - tracked();
  }
}
