package dev.linger.agent.offheap;

import dev.linger.agent.host.ProcessMemory;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Tells from the headers that glibc puts before its blocks which of them have been freed. No hook
 * sees a call through a pointer from {@code dlsym}, which is how foreign-function downcalls and JNA
 * reach {@code free}. The few blocks that wait in glibc's caches count as in use.
 */
final class GlibcBlocks {
  // A header is the size of the block before, if that is free, and its own size with some flags.
  private static final int HEADER = 2 * Long.BYTES;
  private static final long PREVIOUS_IN_USE = 1;
  private static final long MAPPED = 2;
  private static final long FLAGS = 7;
  private static final int MOST_PADDING = 64;
  private static final int SMALLEST_PAGE = 4096;

  /** A neighbour can change between two words of one reading. */
  private static final int READINGS = 2;

  private GlibcBlocks() {}

  /** Takes the sizes that were asked for. None is known to be free if memory cannot be read. */
  static Set<Long> freedAmong(Map<Long, Long> sizesByAddress) {
    return ProcessMemory.with(
        memory -> {
          Set<Long> freed = new HashSet<>();
          for (Map.Entry<Long, Long> block : sizesByAddress.entrySet()) {
            if (isFree(memory, block.getKey() - HEADER, block.getValue())) {
              freed.add(block.getKey());
            }
          }
          return freed;
        },
        Set.of());
  }

  private static boolean isFree(ProcessMemory memory, long header, long asked) {
    for (int reading = 0; reading < READINGS; reading++) {
      if (isInUse(memory, header, asked)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isInUse(ProcessMemory memory, long header, long asked) {
    try {
      long[] words = memory.read(header, 2);
      long before = header - (words[0] & ~FLAGS);
      long size = words[1] & ~FLAGS;
      if ((words[1] & MAPPED) != 0) {
        return size >= asked && before % SMALLEST_PAGE == 0;
      }
      // One that was merged with both neighbours keeps its header, inside a larger block before it.
      return size >= asked
          && size <= 2 * asked + MOST_PADDING
          && (memory.read(header + size, 2)[1] & PREVIOUS_IN_USE) != 0
          && ((words[1] & PREVIOUS_IN_USE) != 0
              || (memory.read(before, 2)[1] & ~FLAGS) == words[0]);
    } catch (IOException e) {
      // It has been given back to the system.
      return false;
    }
  }
}
