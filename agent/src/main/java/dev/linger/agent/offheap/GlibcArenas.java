package dev.linger.agent.offheap;

import dev.linger.agent.host.ProcessMemory;
import dev.linger.agent.offheap.NativeTracker.Allocator;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Adds up what glibc's {@code malloc} has handed out and what it keeps free, without its locks.
 * {@code mallinfo2} holds each arena's lock while it walks the free lists, which can take seconds.
 *
 * <p>So this walks the same lists while they change. It reads through the kernel, which refuses a
 * bad address, and checks each link against the one back. glibc exports none of its structures, so
 * they are found by their contents. The small blocks in its fast bins count as in use.
 */
final class GlibcArenas {
  /** A reading of more free blocks than this costs too much, and is given up. */
  private static final int MOST_FREE_BLOCKS = 100_000;

  private static final int MOST_ARENAS = 4096;
  private static final int TRIES = 3;
  private static final int WORD = Long.BYTES;

  // An arena's words, counted from its last bin. A bin is a link forward and one back.
  private static final int BINS = 127;
  private static final int FIRST_BIN = -2 * (BINS - 1);
  private static final int TOP = FIRST_BIN - 2;
  private static final int NEXT_ARENA = 4;
  private static final int SYSTEM_BYTES = 7;
  private static final int MOST_ARENA_WORDS = 275;

  // A block's words. A link to a bin points where such a block would begin.
  private static final int SIZE = 1;
  private static final int FORWARD = 2;
  private static final int BACK = 3;
  private static final long FLAGS = 7;

  private final long mainArena;
  private final long mappedBytes;
  private int blocksLeft;
  private long readings;

  private GlibcArenas(long mainArena, long mappedBytes) {
    this.mainArena = mainArena;
    this.mappedBytes = mappedBytes;
  }

  /** Empty if the process's memory cannot be read, or this glibc is laid out in another way. */
  static Optional<GlibcArenas> find() {
    List<ProcessMemory.Mapping> mappings = ProcessMemory.mappings();
    long heap = -1;
    ProcessMemory.Mapping data = null;
    for (ProcessMemory.Mapping mapping : mappings) {
      String file = mapping.name().substring(mapping.name().lastIndexOf('/') + 1);
      if (file.equals("[heap]") && heap < 0) {
        heap = mapping.start();
      } else if ((file.startsWith("libc.so.") || file.startsWith("libc-2."))
          && mapping.permissions().startsWith("rw")) {
        data = mapping;
      }
    }
    return data == null ? Optional.empty() : find(data, heap);
  }

  private static Optional<GlibcArenas> find(ProcessMemory.Mapping data, long heap) {
    return ProcessMemory.with(
        memory -> {
          long[] words = memory.read(data.start(), (int) (data.end() - data.start()) / WORD);
          long mainArena = lastBin(data.start(), words);
          // Its parameters have the bytes in mappings of their own, their peak, and the heap's
          // start.
          for (int i = 2; mainArena != 0 && i < words.length; i++) {
            if (words[i] == heap && words[i - 2] <= words[i - 1] && words[i - 1] % 4096 == 0) {
              return Optional.of(new GlibcArenas(mainArena, data.start() + (i - 2L) * WORD));
            }
          }
          return Optional.empty();
        },
        Optional.empty());
  }

  /** The address of the last empty bin among some words, or 0. An arena never uses its last. */
  private static long lastBin(long start, long[] words) {
    for (int i = words.length - 2; i >= -TOP; i--) {
      long asBlock = start + (long) (i - FORWARD) * WORD;
      if (words[i] == asBlock && words[i + 1] == asBlock) {
        return start + (long) i * WORD;
      }
    }
    return 0;
  }

  /** Unknown if an arena gives memory back under the walk. */
  Allocator read() {
    return ProcessMemory.with(this::walk, Allocator.UNKNOWN);
  }

  private Allocator walk(ProcessMemory memory) throws IOException {
    blocksLeft = MOST_FREE_BLOCKS;
    long system = 0;
    long free = 0;
    long arena = mainArena;
    for (int i = 0; i < MOST_ARENAS && arena != 0 && blocksLeft > 0; i++) {
      long[] words = memory.read(arena + TOP * WORD, SYSTEM_BYTES + 1 - TOP);
      system += words[SYSTEM_BYTES - TOP];
      free += memory.read(words[0], SIZE + 1)[SIZE] & ~FLAGS;
      for (int bin = FIRST_BIN; bin < 0; bin += 2) {
        long asBlock = arena + (long) (bin - FORWARD) * WORD;
        free += words[bin - TOP] == asBlock ? 0 : bytesIn(memory, asBlock);
      }
      long next = words[NEXT_ARENA - TOP];
      arena = lastBin(next, memory.read(next, MOST_ARENA_WORDS));
      if (arena == mainArena && blocksLeft > 0 && free >= 0 && free <= system) {
        return new Allocator(++readings, system - free + memory.read(mappedBytes, 1)[0], free);
      }
    }
    return Allocator.UNKNOWN;
  }

  /** The bytes in a list. If it keeps changing under the walk, it is the most that was seen. */
  private long bytesIn(ProcessMemory memory, long bin) throws IOException {
    long most = 0;
    for (int i = 0; i < TRIES; i++) {
      long bytes = 0;
      long previous = bin;
      long block = memory.read(bin + FORWARD * WORD, 1)[0];
      while (block != bin && block > 0 && blocksLeft-- > 0) {
        long[] words = memory.read(block, BACK + 1);
        if (words[BACK] != previous) {
          break;
        }
        bytes += words[SIZE] & ~FLAGS;
        previous = block;
        block = words[FORWARD];
      }
      if (block == bin) {
        return bytes;
      }
      most = Math.max(most, bytes);
    }
    return most;
  }
}
