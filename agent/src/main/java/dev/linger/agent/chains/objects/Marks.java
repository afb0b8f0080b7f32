package dev.linger.agent.chains.objects;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import dev.linger.events.heap.MarkSet;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The objects that a search has met, as one bit for each 16 bytes of heap. That is 0.8% of the heap
 * in use, or twice that with compact headers, and writes nothing into the objects.
 *
 * <p>A collection may move objects meanwhile, and put others in their place. Collectors empty whole
 * regions, so each block of addresses remembers one of its objects as a witness. If the witness has
 * moved or died, the block's bits are void. An object that lost its mark can be counted twice, but
 * none is passed over.
 */
final class Marks extends MarkSet {
  /** No collector has regions smaller than 256 KB. */
  private static final int BLOCK_BITS = 18;

  // A block's row: where its witness was, how many bits are set, and the bits.
  private static final int WITNESS = 0;
  private static final int COUNT = 1;
  private static final int BITS = 2;

  private final int granuleBits;
  private final int words;
  private final int rowLength;

  private final ToLongFunction<Object> addresses;
  private final LongMap blocks;
  private final Longs rows;

  /** Weak, or a search would keep all that the application lets go of meanwhile. */
  private final List<WeakReference<Object>> witnesses = new ArrayList<>();

  private long latestKey = -1;
  private int latestBlock;
  private long lost;

  /** Two objects never begin within the size of the smallest, which is a power of two. */
  Marks(Arena arena, ToLongFunction<Object> addresses, long smallestObject) {
    granuleBits = Long.numberOfTrailingZeros(smallestObject);
    words = (1 << (BLOCK_BITS - granuleBits)) / Long.SIZE;
    rowLength = BITS + words;
    this.addresses = addresses;
    blocks = new LongMap(arena);
    rows = arena.table(0);
  }

  @Override
  public boolean add(Object object) {
    long address = addresses.applyAsLong(object);
    long key = address >>> BLOCK_BITS;
    if (key != latestKey) {
      enter(key, object, address);
    }
    long row = (long) latestBlock * rowLength;
    long word = row + BITS + ((address >>> granuleBits >>> 6) & (words - 1));
    long bit = 1L << (address >>> granuleBits);
    if ((rows.get(word) & bit) != 0) {
      if (!hasMoved(latestBlock)) {
        return false;
      }
      reset(latestBlock, object, address);
    }
    rows.add(word, bit);
    rows.add(row + COUNT, 1);
    return true;
  }

  @Override
  public boolean contains(Object object) {
    long address = addresses.applyAsLong(object);
    int block = blocks.get(address >>> BLOCK_BITS);
    return block != LongMap.ABSENT
        && (rows.get(
                    (long) block * rowLength
                        + BITS
                        + ((address >>> granuleBits >>> 6) & (words - 1)))
                & (1L << (address >>> granuleBits)))
            != 0
        && !hasMoved(block);
  }

  @Override
  public long lost() {
    long sum = lost;
    for (int block = 0; block < witnesses.size(); block++) {
      sum += hasMoved(block) ? rows.get((long) block * rowLength + COUNT) : 0;
    }
    return sum;
  }

  private void enter(long key, Object object, long address) {
    int block = blocks.get(key);
    if (block == LongMap.ABSENT) {
      block = witnesses.size();
      rows.ensure((block + 1L) * rowLength);
      witnesses.add(new WeakReference<>(object));
      rows.set((long) block * rowLength + WITNESS, address);
      blocks.put(key, block);
    } else if (hasMoved(block)) {
      reset(block, object, address);
    }
    latestKey = key;
    latestBlock = block;
  }

  private boolean hasMoved(int block) {
    Object witness = witnesses.get(block).get();
    return witness == null
        || addresses.applyAsLong(witness) != rows.get((long) block * rowLength + WITNESS);
  }

  private void reset(int block, Object witness, long address) {
    long row = (long) block * rowLength;
    lost += rows.get(row + COUNT);
    for (int i = COUNT; i < rowLength; i++) {
      rows.set(row + i, 0);
    }
    rows.set(row + WITNESS, address);
    witnesses.set(block, new WeakReference<>(witness));
  }
}
