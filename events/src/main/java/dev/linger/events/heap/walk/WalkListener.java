package dev.linger.events.heap.walk;

/** Hears of what a walk meets, beyond what it counts. */
public interface WalkListener {
  WalkListener NONE = new WalkListener() {};

  /** Whether it wants to hear of the objects of a class. */
  default boolean seeks(Object classObject) {
    return false;
  }

  /** The walk has come to such an object along an edge, for the first time or again. */
  default void met(Object object, PathTrie shapes, int parent, int edge, int type) {}

  /** A field refers to one of the few collections of a shape. */
  default void collectionInField(int shape, long entries, Object owner, int offset) {}
}
