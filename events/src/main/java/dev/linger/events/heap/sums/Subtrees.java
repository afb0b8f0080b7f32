package dev.linger.events.heap.sums;

import dev.linger.events.Holder;
import dev.linger.events.heap.Longs;
import dev.linger.events.heap.walk.InstanceSizes;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.SearchTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What lies below each shape, and which of the large holders each shape belongs to. */
final class Subtrees {
  static final int NONE = -1;

  private static final long LARGE = 256 << 10;
  private static final int MOST_LARGE = 64;

  private final InstanceSizes instances;
  private final List<Holder> large = new ArrayList<>();

  // A shape's row.
  private static final int ALL = 0;
  private static final int OWN = 1;
  private static final int HOLDER = 2;
  private static final int HEAVIEST_CHILD = 3;
  private static final int ROW = 4;

  private final Longs rows;
  private final int[] heaviest;
  private final int[] queues;

  Subtrees(SearchTables tables, HolderTotals totals, InstanceSizes instances) {
    PathTrie shapes = tables.shapes();
    this.instances = instances;
    instances.finish(shapes.count());
    Map<Integer, Integer> indexes = new HashMap<>();
    List<Map.Entry<Integer, Holder>> holders = new ArrayList<>(totals.described().entrySet());
    holders.sort(Comparator.comparingLong(holder -> -holder.getValue().liveBytes()));
    for (Map.Entry<Integer, Holder> holder : holders) {
      if (holder.getValue().liveBytes() >= LARGE
          && !holder.getValue().path().soft()
          && large.size() < MOST_LARGE) {
        indexes.put(holder.getKey(), large.size());
        large.add(holder.getValue());
      }
    }
    rows = tables.arena().table((long) shapes.count() * ROW);
    heaviest = new int[large.size()];
    queues = new int[large.size()];
    Arrays.fill(heaviest, PathTrie.NONE);
    Arrays.fill(queues, PathTrie.NONE);
    for (int shape = shapes.count() - 1; shape >= 0; shape--) {
      long row = (long) shape * ROW;
      boolean soft = shapes.has(shape, PathTrie.SOFT);
      long all = rows.add(row + ALL, soft ? 0 : shapes.bytes(shape));
      long own = rows.add(row + OWN, soft ? 0 : shapes.bytes(shape));
      rows.set(row + HOLDER, indexes.getOrDefault(totals.keyOf(shape), NONE));
      if (shapes.parent(shape) != PathTrie.NONE) {
        long above = (long) shapes.parent(shape) * ROW;
        rows.add(above + ALL, all);
        rows.add(above + OWN, totals.holderShape(shape) == shape ? 0 : own);
      }
      if (holderOf(shape) != NONE) {
        rank(shape, totals.holderShape(shape) == shape ? PathTrie.NONE : shapes.parent(shape));
        if (2 * largest(shape) >= large.get(holderOf(shape)).liveBytes()
            && tables.layouts().isQueue(shapes.type(shape))) {
          queues[holderOf(shape)] = shape;
        }
      }
    }
  }

  /** Compares a shape with its siblings or, if it is where a holder begins, with its like. */
  private void rank(int shape, int parent) {
    int rival = parent == PathTrie.NONE ? heaviest[holderOf(shape)] : heaviestChild(parent);
    if (rival != PathTrie.NONE && ownBytes(rival) > ownBytes(shape)) {
      return;
    }
    if (parent == PathTrie.NONE) {
      heaviest[holderOf(shape)] = shape;
    } else {
      rows.set((long) parent * ROW + HEAVIEST_CHILD, shape + 1L);
    }
  }

  /** The shape below another, in the same holder, that leads to most. None for a leaf. */
  int heaviestChild(int shape) {
    return (int) rows.get((long) shape * ROW + HEAVIEST_CHILD) - 1;
  }

  /** The end of the way from a large holder that goes at each step to where most is. */
  int mainShape(int holder) {
    int shape = heaviest[holder];
    while (heaviestChild(shape) != PathTrie.NONE) {
      shape = heaviestChild(shape);
    }
    return shape;
  }

  /** The outermost queue of which one instance has half of a large holder, if there is one. */
  int queueShape(int holder) {
    return queues[holder];
  }

  /** The holders that are worth explaining, the largest first. None is held softly. */
  List<Holder> large() {
    return large;
  }

  /** The index of a shape's holder among the {@link #large} ones, or {@link #NONE}. */
  int holderOf(int shape) {
    return (int) rows.get((long) shape * ROW + HOLDER);
  }

  /** The bytes of a shape and of all that is held strongly below it. */
  long allBytes(int shape) {
    return rows.get((long) shape * ROW + ALL);
  }

  /** The same without those of the holders further down. */
  long ownBytes(int shape) {
    return rows.get((long) shape * ROW + OWN);
  }

  /** How much of that its largest instance has at least. */
  long largest(int shape) {
    long others = allBytes(shape) - ownBytes(shape);
    return Math.max(0, Math.min(ownBytes(shape), instances.largest(shape) - others));
  }

  /** Where the object that refers to that instance was when the walk met it. */
  long ownerOfLargest(int shape) {
    return instances.ownerOfLargest(shape);
  }
}
