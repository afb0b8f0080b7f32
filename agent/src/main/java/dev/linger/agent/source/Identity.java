package dev.linger.agent.source;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * What a sampled object is known by.
 *
 * @param object null where the {@link WeakReferenceRule} allows no reference to it
 * @param hash its identity hash
 * @param length an array's elements, else -1
 */
public record Identity(@Nullable Object object, Class<?> type, int hash, int length) {
  public static Identity of(Object object) {
    return new Identity(
        object, object.getClass(), System.identityHashCode(object), lengthOf(object));
  }

  public static int lengthOf(Object object) {
    return object.getClass().isArray() ? Array.getLength(object) : -1;
  }

  public Identity withoutObject() {
    return new Identity(null, type, hash, length);
  }
}
