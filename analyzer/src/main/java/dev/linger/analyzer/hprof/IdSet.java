package dev.linger.analyzer.hprof;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import java.util.stream.LongStream;

/**
 * The ids of a dump's objects, as one bit for each possible address, in blocks that exist only
 * where there are objects. Beside each word of bits stands how many ids come before it, which
 * numbers the objects in the order of their addresses. That takes 3% of the heap's size.
 */
final class IdSet {
  static final long ABSENT = -1;

  private static final int BLOCK_BITS = 13;
  private static final int WORDS = 1 << (BLOCK_BITS - 6);
  private static final int BLOCK_BYTES = 2 * WORDS * Long.BYTES;

  private final int unusedBits;
  private final long mostBlocks;
  private final LongMap blocks;
  private final Longs keys;

  /** Pairs of 64 bits and the number of the first of them that is set. */
  private final Longs words;

  IdSet(Arena arena, int unusedBits, long mostBytes) {
    this.unusedBits = unusedBits;
    mostBlocks = mostBytes / BLOCK_BYTES;
    blocks = new LongMap(arena);
    keys = arena.table(0);
    words = arena.table(0);
  }

  /** Adds the first of some ids. Any thread may, until they are numbered. */
  synchronized void add(long[] ids, int count) {
    long key = 0;
    int block = LongMap.ABSENT;
    for (int i = 0; i < count; i++) {
      long bit = ids[i] >>> unusedBits;
      if (block == LongMap.ABSENT || bit >>> BLOCK_BITS != key) {
        key = bit >>> BLOCK_BITS;
        block = blockOf(key);
      }
      long word = wordOf(block, bit);
      words.set(word, words.get(word) | (1L << bit));
    }
  }

  private int blockOf(long key) {
    int block = blocks.get(key);
    if (block == LongMap.ABSENT) {
      block = blocks.size();
      if (block >= mostBlocks) {
        throw BadDump.damaged("the ids of its objects are scattered too widely to be addresses");
      }
      words.ensure((block + 1L) * 2 * WORDS);
      keys.ensure(block + 1L);
      keys.set(block, key);
      blocks.put(key, block);
    }
    return block;
  }

  private static long wordOf(int block, long bit) {
    return 2 * ((long) block * WORDS + ((bit >>> 6) & (WORDS - 1)));
  }

  /** Numbers the ids, and tells how many there are. */
  long number() {
    long count = 0;
    for (long key : LongStream.range(0, blocks.size()).map(keys::get).sorted().toArray()) {
      long first = wordOf(blocks.get(key), 0);
      for (long word = first; word < first + 2 * WORDS; word += 2) {
        words.set(word + 1, count);
        count += Long.bitCount(words.get(word));
      }
    }
    return count;
  }

  /** An id's number, or {@link #ABSENT}. */
  long numberOf(long id) {
    long bit = id >>> unusedBits;
    int block = blocks.get(bit >>> BLOCK_BITS);
    if (block == LongMap.ABSENT) {
      return ABSENT;
    }
    long word = wordOf(block, bit);
    long bits = words.get(word);
    return (bits & (1L << bit)) == 0
        ? ABSENT
        : words.get(word + 1) + Long.bitCount(bits & ((1L << bit) - 1));
  }
}
