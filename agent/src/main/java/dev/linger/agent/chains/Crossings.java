package dev.linger.agent.chains;

import org.jspecify.annotations.Nullable;

/**
 * A cache of what the search works out when it crosses an edge to an object. A large heap repeats a
 * few crossings millions of times, and each then costs one comparison and not several look-ups.
 */
final class Crossings {
  private static final int BITS = 10;

  private final @Nullable Crossing[] cache = new Crossing[1 << BITS];
  private final Layouts layouts;
  private final Edges edges;

  /** From a shape, along an edge, to an object of a class. */
  static final class Crossing {
    final int parent;
    final int edge;
    final Class<?> type;
    final Layout layout;
    final boolean cut;

    /** As {@link Shapes#transition} gives it, once a new object has been met this way. */
    int transition = Shapes.NONE;

    int times;

    private Crossing(int parent, int edge, Layout layout, boolean cut) {
      this.parent = parent;
      this.edge = edge;
      this.type = layout.type;
      this.layout = layout;
      this.cut = cut;
    }
  }

  Crossings(Layouts layouts, Edges edges) {
    this.layouts = layouts;
    this.edges = edges;
  }

  Crossing of(int parent, int edge, Class<?> type) {
    int hash =
        (parent * 0x2545F491 + edge) * 0x9E3779B9 + System.identityHashCode(type) * 0x9E3779B9;
    int slot = hash >>> (Integer.SIZE - BITS);
    Crossing known = cache[slot];
    return known != null && known.type == type && known.parent == parent && known.edge == edge
        ? known
        : replace(slot, parent, edge, type);
  }

  /** Two crossings that share a slot keep its neighbour too, so that neither evicts the other. */
  private Crossing replace(int slot, int parent, int edge, Class<?> type) {
    Crossing other = cache[slot ^ 1];
    if (other != null && other.type == type && other.parent == parent && other.edge == edge) {
      return other;
    }
    Crossing fresh = new Crossing(parent, edge, layouts.of(type), edges.isCut(edge));
    cache[slot ^ 1] = cache[slot] == null ? other : cache[slot];
    cache[slot] = fresh;
    return fresh;
  }
}
