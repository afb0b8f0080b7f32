package dev.linger.agent.sampling;

import dev.linger.agent.source.Identity;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * An object that the profiler can recognise and see die, without keeping it alive. One that began
 * without a reference gets it from the first search that finds it. Until then, collections say
 * nothing about it.
 */
public final class WatchedObject {
  private final int hash;
  private final int typeHash;
  private volatile Handle handle;

  private sealed interface Handle {}

  /**
   * The phantom outlasts the other while the object waits for a finalizer, its own or another's.
   */
  private record Referenced(WeakReference<Object> weak, PhantomReference<Object> phantom)
      implements Handle {
    Referenced(WeakReference<Object> weak) {
      this(weak, new PhantomReference<>(weak.get(), null));
    }
  }

  private record Described(WeakReference<Class<?>> type, int length) implements Handle {}

  private WatchedObject(Handle handle, int hash, @Nullable Class<?> type) {
    this.handle = handle;
    this.hash = hash;
    this.typeHash = System.identityHashCode(type);
  }

  /** Watches what a reference refers to. That object may already have been collected. */
  public WatchedObject(WeakReference<Object> reference, int identityHash) {
    this(new Referenced(reference), identityHash, classOf(reference.get()));
  }

  private static @Nullable Class<?> classOf(@Nullable Object object) {
    return object == null ? null : object.getClass();
  }

  public static WatchedObject of(@Nullable Object object) {
    return new WatchedObject(new WeakReference<>(object), System.identityHashCode(object));
  }

  static WatchedObject knownBy(Identity identity) {
    return identity.object() != null
        ? of(identity.object())
        : new WatchedObject(
            new Described(new WeakReference<>(identity.type()), identity.length()),
            identity.hash(),
            identity.type());
  }

  /** The object's identity hash. */
  public int hash() {
    return hash;
  }

  /** Whether it is this object, which has its hash. If so, it has a reference from now on. */
  public boolean recognise(Object object) {
    if (handle instanceof Described described
        && described.type().refersTo(object.getClass())
        && described.length() == Identity.lengthOf(object)) {
      handle = new Referenced(new WeakReference<>(object));
    }
    return handle instanceof Referenced references && references.phantom().refersTo(object);
  }

  /**
   * The identity hash of the object's class, or 0 once it is collected. Reading the object or its
   * class would keep it alive through a concurrent marking, which would then seem to prove it
   * alive.
   */
  public int typeHash() {
    return isCollected() ? 0 : typeHash;
  }

  boolean hasReference() {
    return handle instanceof Referenced;
  }

  /** It avoids {@code get}, which would keep the object alive through a concurrent marking. */
  boolean isCollected() {
    return handle instanceof Referenced references && references.phantom().refersTo(null);
  }

  /** Whether a collection has found it unreachable, and has kept it at most for a finalizer. */
  boolean wasUnreachable() {
    return handle instanceof Referenced references && references.weak().refersTo(null);
  }

  boolean isSameAs(WatchedObject other) {
    Object object =
        hash == other.hash && other.handle instanceof Referenced references
            ? references.weak().get()
            : null;
    return object != null && recognise(object);
  }
}
