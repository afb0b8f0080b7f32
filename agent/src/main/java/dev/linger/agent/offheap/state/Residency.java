package dev.linger.agent.offheap.state;

import dev.linger.agent.host.ProcessGauges;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How much of each region is in memory, as far as the operating system says. */
final class Residency {
  private final NavigableMap<Long, ProcessGauges.Mapping> mappings = new TreeMap<>();
  private final long typicalStack;

  Residency(List<ProcessGauges.Mapping> all) {
    all.forEach(mapping -> mappings.put(mapping.start(), mapping));
    long[] stacks =
        all.stream()
            .filter(ProcessGauges.Mapping::stack)
            .mapToLong(ProcessGauges.Mapping::resident)
            .sorted()
            .toArray();
    typicalStack = stacks.length == 0 ? Emission.UNKNOWN : stacks[stacks.length / 2];
  }

  /** The resident bytes, or -1. The kernel merges like mappings, so each is shared out evenly. */
  long of(RegionMap.Region region) {
    if (region.site().category() == Category.THREAD_STACK) {
      return Math.min(region.size(), typicalStack);
    }
    Long first = mappings.floorKey(region.start());
    if (first == null) {
      return Emission.UNKNOWN;
    }
    double resident = 0;
    for (ProcessGauges.Mapping mapping : mappings.subMap(first, region.end()).values()) {
      long overlap =
          Math.min(mapping.end(), region.end()) - Math.max(mapping.start(), region.start());
      resident +=
          (double) mapping.resident()
              * (double) Math.max(0, overlap)
              / (double) (mapping.end() - mapping.start());
    }
    return Math.min(region.committed(), Math.round(resident));
  }
}
