package dev.linger.agent.offheap.state;

import dev.linger.agent.host.ProcessMemory;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import java.util.ArrayList;
import java.util.Arrays;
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
    long[] resident = new long[Math.min(MOST_STACKS, stacks.size())];
    for (int i = 0; i < resident.length; i++) {
      ProcessMemory.Mapping stack = stacks.get(i * stacks.size() / resident.length);
      resident[i] = ProcessMemory.resident(stack.start(), stack.end());
    }
    Arrays.sort(resident);
    return resident.length == 0 ? Emission.UNKNOWN : resident[resident.length / 2];
  }
}
