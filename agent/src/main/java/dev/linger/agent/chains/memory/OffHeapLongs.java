package dev.linger.agent.chains.memory;

import dev.linger.events.heap.Longs;
import java.util.Arrays;
import jdk.internal.misc.Unsafe;

/** An array of longs off the heap. It grows by pages, and checks every index. */
final class OffHeapLongs extends Longs {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int PAGE = SearchArena.PAGE_BYTES / Long.BYTES;
  private static final int PAGE_BITS = Integer.numberOfTrailingZeros(PAGE);

  private final SearchArena arena;
  private long[] pages = {};

  OffHeapLongs(SearchArena arena, long length) {
    this.arena = arena;
    ensure(length);
  }

  @Override
  public void ensure(long length) {
    while ((long) pages.length * PAGE < length) {
      long[] more = Arrays.copyOf(pages, pages.length + 1);
      more[pages.length] = arena.allocate();
      pages = more;
    }
  }

  @Override
  public long get(long index) {
    return UNSAFE.getLong(address(index));
  }

  @Override
  public void set(long index, long value) {
    UNSAFE.putLong(address(index), value);
  }

  @Override
  public long add(long index, long amount) {
    long address = address(index);
    long sum = UNSAFE.getLong(address) + amount;
    UNSAFE.putLong(address, sum);
    return sum;
  }

  @Override
  public void free() {
    long[] freed = pages;
    pages = new long[0];
    for (long page : freed) {
      arena.free(page);
    }
  }

  private long address(long index) {
    return pages[(int) (index >> PAGE_BITS)] + (index & (PAGE - 1)) * Long.BYTES;
  }
}
