package dev.linger.agent.chains;

import dev.linger.events.Emission;
import java.lang.ref.WeakReference;
import jdk.internal.misc.Unsafe;

/**
 * A field that refers to a collection, whose entries can be counted long after the search that
 * found it. It goes through the field's owner, since the collection may be replaced.
 */
public final class CollectionField {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** A static field's owner is its class. */
  private final WeakReference<Object> owner;

  private final int offset;

  CollectionField(Object owner, int offset) {
    this.owner = new WeakReference<>(owner);
    this.offset = offset;
  }

  /** The entries that it has now, or -1 if its owner has gone or they cannot be counted. */
  public long entries() {
    Object object = owner.get();
    if (object == null) {
      return Emission.UNKNOWN;
    }
    Object collection = UNSAFE.getReference(object, offset);
    if (collection == null) {
      return 0;
    }
    int located = CollectionSizes.locate(collection.getClass());
    return located == CollectionSizes.NONE
        ? Emission.UNKNOWN
        : CollectionSizes.read(collection, located);
  }
}
