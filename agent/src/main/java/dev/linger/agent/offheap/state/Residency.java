package dev.linger.agent.offheap.state;

import dev.linger.agent.host.ProcessMemory;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.verdict.common.Median;
import java.util.ArrayList;
import java.util.List;

/** How much of each region is in memory, as far as the operating system says. */
final class Residency {
  private static final long LARGEST_GUARD = 256 << 10;
  private static final int MOST_STACKS = 64;
  private static final long NOT_READ = -2;

  private long typicalStack = NOT_READ;

  /** The resident bytes, or -1. */
  long of(RegionMap.Region region) {
    if (region.site().category() != Category.THREAD_STACK) {
      return Math.min(region.committed(), ProcessMemory.resident(region.start(), region.end()));
    }
    if (typicalStack == NOT_READ) {
      typicalStack = medianStack();
    }
    return Math.min(region.size(), typicalStack);
  }

  /** A thread's stack is anonymous memory right above a few guard pages. */
  private static long medianStack() {
    List<ProcessMemory.Mapping> stacks = new ArrayList<>();
    long guardEnd = -1;
    for (ProcessMemory.Mapping mapping : ProcessMemory.mappings()) {
      if (mapping.start() == guardEnd
          && mapping.permissions().startsWith("rw")
          && !mapping.name().startsWith("/")) {
        stacks.add(mapping);
      }
      boolean guard =
          mapping.permissions().startsWith("---")
              && mapping.end() - mapping.start() <= LARGEST_GUARD;
      guardEnd = guard ? mapping.end() : -1;
    }
    double[] resident = new double[Math.min(MOST_STACKS, stacks.size())];
    for (int i = 0; i < resident.length; i++) {
      ProcessMemory.Mapping stack = stacks.get(i * stacks.size() / resident.length);
      resident[i] = (double) ProcessMemory.resident(stack.start(), stack.end());
    }
    return resident.length == 0 ? Emission.UNKNOWN : (long) Median.of(resident);
  }
}
