package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Counts the values of {@link Flag}s by shape, for the classes that have many objects. */
public final class FlagCounts {
  private static final int MOST_COUNTERS = 1 << 17;
  private static final int MOST_FLAGS = 1 << 14;
  private static final int VALUE_BITS = 6;

  private final SearchTables tables;
  private final List<Flag> flags = new ArrayList<>();
  private final LongMap indexes;

  /** Pairs of a key and its count. A key is a shape, a flag's number and a value's. */
  private final Longs counters;

  private boolean full;

  /** Takes the counts, one at a time. */
  public interface Visitor {
    void visit(int shape, Flag flag, int value, long objects);
  }

  FlagCounts(SearchTables tables) {
    this.tables = tables;
    indexes = new LongMap(tables.arena());
    counters = tables.arena().table(0);
  }

  /** Once its counters are used up it counts nothing more, so that the shares stay true. */
  void count(Object object, Layout layout, int shape) {
    if (full || (layout.flags == null && layout.met++ < RootPath.FEW)) {
      return;
    }
    int[] numbers = layout.flags == null ? number(layout) : layout.flags;
    for (int i = numbers.length - 1; i >= 0; i--) {
      int value = flags.get(numbers[i]).read(object);
      if (value == Flag.OTHER) {
        numbers[i] = numbers[numbers.length - 1];
        numbers = Arrays.copyOf(numbers, numbers.length - 1);
        layout.flags = numbers;
      } else {
        add(((long) shape << 32) | ((long) numbers[i] << VALUE_BITS) | value);
      }
    }
  }

  private int[] number(Layout layout) {
    List<Flag> own = flags.size() < MOST_FLAGS ? Flag.of(layout.type, tables) : List.of();
    int[] numbers = new int[own.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = flags.size();
      flags.add(own.get(i));
    }
    layout.flags = numbers;
    return numbers;
  }

  private void add(long key) {
    int index = indexes.get(key);
    if (index == LongMap.ABSENT) {
      index = indexes.size();
      counters.ensure(2L * index + 2);
      counters.set(2L * index, key);
      indexes.put(key, index);
      full = index >= MOST_COUNTERS;
    }
    counters.add(2L * index + 1, 1);
  }

  public void visit(Visitor visitor) {
    for (long at = 0; at < 2L * indexes.size(); at += 2) {
      long key = counters.get(at);
      Flag flag = flags.get((int) key >>> VALUE_BITS);
      if (flag.isState()) {
        visitor.visit(
            (int) (key >>> 32), flag, (int) key & ((1 << VALUE_BITS) - 1), counters.get(at + 1));
      }
    }
  }
}
