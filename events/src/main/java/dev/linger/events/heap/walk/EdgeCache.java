package dev.linger.events.heap.walk;

import dev.linger.events.heap.HeapClass;
import org.jspecify.annotations.Nullable;

/**
 * A cache of what the search works out when it crosses an edge to an object. A large heap repeats a
 * few crossings millions of times, and each then costs one comparison and not several look-ups.
 */
final class EdgeCache {
  private static final int BITS = 10;

  private final @Nullable Crossing[] cache = new Crossing[1 << BITS];
  private final SearchTables tables;
  private final WalkListener listener;

  /** From a shape, along an edge, to an object of a class. */
  static final class Crossing {
    final int parent;
    final int edge;
    final Object type;
    final Layout layout;
    final boolean cut;
    final boolean ignored;

    /** Whether it is a root or a named field, or leads to a queue. */
    boolean isBranch;

    /** Whether the listener seeks the objects of the class. */
    boolean isSought;

    /** As {@link PathTrie#transition} gives it, once a new object has been met this way. */
    int transition = PathTrie.NONE;

    int times;

    private Crossing(int parent, int edge, Layout layout, boolean cut, boolean ignored) {
      this.parent = parent;
      this.edge = edge;
      this.type = layout.type.object();
      this.layout = layout;
      this.cut = cut;
      this.ignored = ignored;
    }
  }

  EdgeCache(SearchTables tables, WalkListener listener) {
    this.listener = listener;
    this.tables = tables;
  }

  @SuppressWarnings("ReferenceEquality")
  Crossing of(int parent, int edge, Object type) {
    int hash =
        (parent * 0x2545F491 + edge) * 0x9E3779B9 + System.identityHashCode(type) * 0x9E3779B9;
    int slot = hash >>> (Integer.SIZE - BITS);
    Crossing known = cache[slot];
    return known != null && known.type == type && known.parent == parent && known.edge == edge
        ? known
        : replace(slot, parent, edge, type);
  }

  /** Two crossings that share a slot keep its neighbour too, so that neither evicts the other. */
  @SuppressWarnings("ReferenceEquality")
  private Crossing replace(int slot, int parent, int edge, Object type) {
    Crossing other = cache[slot ^ 1];
    if (other != null && other.type == type && other.parent == parent && other.edge == edge) {
      return other;
    }
    Layout layout = tables.layouts().of(type);
    boolean ignored =
        layout.kind == Layout.Kind.OWN || isOrderOfLinkedMap(parent, edge, layout.type);
    Crossing fresh = new Crossing(parent, edge, layout, tables.edges().isCut(edge), ignored);
    fresh.isBranch = parent == PathTrie.NONE || layout.isQueue || tables.edges().isNamed(edge);
    fresh.isSought = listener.seeks(type);
    cache[slot ^ 1] = cache[slot] == null ? other : cache[slot];
    cache[slot] = fresh;
    return fresh;
  }

  /**
   * A linked hash map has all its entries in its table too. Only by way of that can they be
   * sampled, since its order and its buckets are links between the same objects.
   */
  private boolean isOrderOfLinkedMap(int parent, int edge, HeapClass type) {
    if (!type.isBoot() || !type.isMapEntry() || parent == PathTrie.NONE) {
      return false;
    }
    String owner = ownerOf(edge);
    return owner.equals("java.util.LinkedHashMap")
        || (owner.equals("java.util.LinkedHashMap$Entry")
            && ownerOf(tables.shapes().edge(parent)).startsWith("java.util.HashMap$"));
  }

  private String ownerOf(int edge) {
    int owner = tables.edges().owner(edge);
    return owner < 0 ? "" : tables.types().name(owner);
  }
}
