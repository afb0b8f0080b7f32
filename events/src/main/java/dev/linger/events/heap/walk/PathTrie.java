package dev.linger.events.heap.walk;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.LongMap;
import dev.linger.events.heap.Longs;

/**
 * The shapes of paths, as a tree off the heap. A shape is its parent, an edge and the class at the
 * edge's end, and it counts the objects that were first reached that way. A million entries of one
 * map share one shape, and a link that repeats folds back onto itself, so the tree stays small. A
 * shape's number is always above its parent's.
 */
public final class PathTrie {
  public static final int NONE = -1;

  /** The edge occurs more than once on some path. */
  public static final int REPEATED = 1;

  /** The path passes a soft reference. */
  public static final int SOFT = 2;

  /** The edge links a long list, a large tree or a large graph. */
  static final int LONG = 4;

  /** The search ended with objects of this shape still to be scanned. */
  public static final int UNFINISHED = 8;

  /** Its objects are collections whose sizes are known. */
  public static final int SIZED = 16;

  /** With its table of transitions, this many take 31 MB. Beyond it, paths end early. */
  private static final int MOST = 3 << 17;

  private static final int MOST_TRANSITIONS = (3 << 18) - 1;
  private static final int DEEPEST = 100;
  private static final int FOLD_REACH = 32;

  // A shape's row.
  private static final int LINK = 0;
  private static final int KIND = 1;
  private static final int BYTES = 2;
  private static final int OBJECTS = 3;
  private static final int ENTRIES = 4;
  private static final int ROW = 5;

  // What a transition holds beside its shape.
  private static final int FOLDED = 1;
  private static final int TRANSITION_BITS = 1;

  private final Edges edges;
  private final Longs rows;
  private final LongMap transitions;
  private int count;

  PathTrie(Arena arena, Edges edges) {
    this.edges = edges;
    rows = arena.table(0);
    transitions = new LongMap(arena);
  }

  public int count() {
    return count;
  }

  /** The shape of a path that goes on along an edge, to an object of a type. */
  public int extend(int parent, int edge, int type) {
    return shapeOf(transition(parent, edge, type, 0));
  }

  /** The same shape, and how it was come to. A new shape has the given flags from the start. */
  int transition(int parent, int edge, int type, int flags) {
    long key = ((((parent + 1L) << Edges.BITS) | edge) << Types.BITS) | type;
    int transition = transitions.get(key);
    if (transition == LongMap.ABSENT) {
      if (parent != NONE && (count >= MOST || transitions.size() >= MOST_TRANSITIONS)) {
        return (parent << TRANSITION_BITS) | FOLDED;
      }
      transition = newTransition(parent, edge, type, flags);
      transitions.put(key, transition);
    }
    return transition;
  }

  static int shapeOf(int transition) {
    return transition >>> TRANSITION_BITS;
  }

  /** Whether it ends at a shape that other, shorter paths have too. */
  static boolean folds(int transition) {
    return (transition & FOLDED) != 0;
  }

  private int newTransition(int parent, int edge, int type, int flags) {
    if (parent != NONE && depth(parent) >= DEEPEST) {
      return (parent << TRANSITION_BITS) | FOLDED;
    }
    int earlier = flags == 0 ? earlierStep(parent, edge) : NONE;
    if (earlier == NONE) {
      return add(parent, edge, type, flags) << TRANSITION_BITS;
    }
    int shape = extend(parent(earlier), edge, type);
    flag(earlier, REPEATED);
    flag(shape, REPEATED);
    return (shape << TRANSITION_BITS) | FOLDED;
  }

  private int add(int parent, int edge, int type, int flags) {
    long row = (long) count * ROW;
    rows.ensure(row + ROW);
    long depth = parent == NONE ? 0 : depth(parent) + 1;
    int inherited = parent != NONE && has(parent, SOFT) ? SOFT : 0;
    rows.set(row + LINK, ((long) parent << 32) | edge);
    rows.set(row + KIND, ((long) type << 32) | (depth << 8) | flags | inherited);
    return count++;
  }

  /**
   * The earlier step that this one repeats, if nothing of note lies between them. Recursion through
   * other classes' fields is written out once more before it folds.
   */
  private int earlierStep(int parent, int edge) {
    boolean named = edges.isNamed(edge);
    boolean noteworthy = false;
    int once = NONE;
    int shape = parent;
    for (int i = 0; i < FOLD_REACH && shape != NONE; i++, shape = parent(shape)) {
      int earlier = edge(shape);
      if (has(shape, SOFT) && !has(parent(shape), SOFT)) {
        return NONE;
      }
      if (earlier == edge) {
        if (!noteworthy || once != NONE) {
          return noteworthy ? once : shape;
        }
        once = named ? shape : NONE;
      } else {
        noteworthy |=
            edges.isNamed(earlier) && !(named && edges.owner(earlier) == edges.owner(edge));
      }
    }
    return NONE;
  }

  void countObject(int shape, long bytes) {
    rows.add((long) shape * ROW + BYTES, bytes);
    rows.add((long) shape * ROW + OBJECTS, 1);
  }

  void countEntries(int shape, long entries) {
    rows.add((long) shape * ROW + ENTRIES, entries);
    flag(shape, SIZED);
  }

  public int parent(int shape) {
    return (int) (rows.get((long) shape * ROW + LINK) >> 32);
  }

  public int edge(int shape) {
    return (int) rows.get((long) shape * ROW + LINK);
  }

  public int type(int shape) {
    return (int) (rows.get((long) shape * ROW + KIND) >>> 32);
  }

  public long bytes(int shape) {
    return rows.get((long) shape * ROW + BYTES);
  }

  public long objects(int shape) {
    return rows.get((long) shape * ROW + OBJECTS);
  }

  public long entries(int shape) {
    return rows.get((long) shape * ROW + ENTRIES);
  }

  public boolean has(int shape, int flag) {
    return (rows.get((long) shape * ROW + KIND) & flag) != 0;
  }

  public void flag(int shape, int flag) {
    long at = (long) shape * ROW + KIND;
    rows.set(at, rows.get(at) | flag);
  }

  private int depth(int shape) {
    return (int) rows.get((long) shape * ROW + KIND) >>> 8;
  }

  /** How many steps two paths share at their start. */
  public int sharedDepth(int one, int other) {
    int first = one;
    int second = other;
    while (first != second && first != NONE && second != NONE) {
      if (depth(first) >= depth(second)) {
        first = parent(first);
      } else {
        second = parent(second);
      }
    }
    return first == second && first != NONE ? depth(first) + 1 : 0;
  }
}
