package dev.linger.agent.chains;

import dev.linger.events.Emission;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.walk.CollectionSizes;
import java.lang.ref.WeakReference;

/**
 * A field that refers to a collection, whose entries can be counted long after the search that
 * found it. It goes through the field's owner, since the collection may be replaced.
 */
public final class CollectionField {
  private final Heap heap;

  /** A static field's owner is its class. */
  private final WeakReference<Object> owner;

  private final int offset;

  CollectionField(Heap heap, Object owner, int offset) {
    this.heap = heap;
    this.owner = new WeakReference<>(owner);
    this.offset = offset;
  }

  /** The entries that it has now, or -1 if its owner has gone or they cannot be counted. */
  public long entries() {
    Object object = owner.get();
    if (object == null) {
      return Emission.UNKNOWN;
    }
    Object collection = heap.reference(object, offset);
    if (collection == null) {
      return 0;
    }
    int located = CollectionSizes.locate(heap.describe(collection.getClass()));
    return located == CollectionSizes.NONE
        ? Emission.UNKNOWN
        : CollectionSizes.read(heap, collection, located);
  }
}
