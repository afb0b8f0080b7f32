package dev.linger.agent.chains;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of paths, as a tree of edges in fixed arrays. A million entries of one map share one
 * shape, and a link that repeats folds back onto itself, so the tree stays small.
 */
final class Shapes {
  static final int NONE = -1;

  private static final int CAPACITY = 1 << 16;

  private static final int DEEPEST = 100;
  private static final int FOLD_REACH = 32;

  private final int[] parents = new int[CAPACITY];
  private final @Nullable Edge[] edges = new Edge[CAPACITY];
  private final byte[] depths = new byte[CAPACITY];
  private final BitSet repeated = new BitSet(CAPACITY);
  private final BitSet marked = new BitSet(CAPACITY);

  // A cache from a parent and an edge to the child. A lost entry only costs a twin of the shape.
  private final long[] keys = new long[CAPACITY];
  private final int[] children = new int[CAPACITY];
  private int free;
  private int freeCount;

  void clear() {
    marked.clear();
    sweep();
  }

  int freeCount() {
    return freeCount;
  }

  /** The shape of a path that goes on along an edge. With no room, the path ends early. */
  int extend(int parent, Edge edge) {
    long key = ((long) (parent + 2) << 32) | edge.id();
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> 48);
    if (keys[slot] == key) {
      return children[slot];
    }
    int shape = fold(parent, edge);
    if (shape != NONE) {
      repeated.set(shape);
    } else if (freeCount == 0) {
      return parent;
    } else {
      shape = free;
      free = parents[shape];
      freeCount--;
      parents[shape] = parent;
      edges[shape] = edge;
      depths[shape] = (byte) (parent == NONE ? 0 : depths[parent] + 1);
    }
    keys[slot] = key;
    children[slot] = shape;
    return shape;
  }

  /**
   * The earlier step that this one repeats, if nothing of note lies between them. Recursion through
   * other classes' fields is written out once more before it folds.
   */
  private int fold(int parent, Edge edge) {
    if (parent != NONE && depths[parent] >= DEEPEST) {
      return parent;
    }
    boolean noteworthy = false;
    int once = NONE;
    int shape = parent;
    for (int i = 0; i < FOLD_REACH && shape != NONE; i++, shape = parents[shape]) {
      Edge earlier = edge(shape);
      if (earlier.isSameField(edge)) {
        if (!noteworthy || once != NONE) {
          return noteworthy ? once : shape;
        }
        once = edge.isNamed() ? shape : NONE;
      } else {
        noteworthy |= earlier.isNamed() && !(edge.isNamed() && earlier.owner() == edge.owner());
      }
    }
    return NONE;
  }

  Edge edge(int shape) {
    return Objects.requireNonNull(edges[shape]);
  }

  int parent(int shape) {
    return parents[shape];
  }

  boolean isRepeated(int shape) {
    return repeated.get(shape);
  }

  /** Keeps a shape through the next {@link #sweep}. */
  void mark(int shape) {
    for (int at = shape; at != NONE && !marked.get(at); at = parents[at]) {
      marked.set(at);
    }
  }

  /** Frees the shapes that are not marked. */
  void sweep() {
    Arrays.fill(keys, 0);
    repeated.and(marked);
    free = NONE;
    freeCount = 0;
    for (int shape = CAPACITY - 1; shape >= 0; shape--) {
      if (!marked.get(shape)) {
        edges[shape] = null;
        parents[shape] = free;
        free = shape;
        freeCount++;
      }
    }
    marked.clear();
  }

  /** How many steps two paths share at their start. */
  int sharedDepth(int one, int other) {
    int first = one;
    int second = other;
    while (first != second && first != NONE && second != NONE) {
      if (depths[first] >= depths[second]) {
        first = parents[first];
      } else {
        second = parents[second];
      }
    }
    return first == second && first != NONE ? depths[first] + 1 : 0;
  }
}
