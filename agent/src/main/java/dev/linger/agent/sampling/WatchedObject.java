package dev.linger.agent.sampling;

import dev.linger.agent.host.Referents;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** An object that the profiler can recognise and see die, without keeping it alive. */
public final class WatchedObject {
  private final WeakReference<Object> weak;

  /** Outlasts the weak reference while the object waits for a finalizer, its own or another's. */
  private final PhantomReference<Object> phantom;

  private final int hash;

  /** Watches what a reference refers to. That object may already have been collected. */
  public WatchedObject(WeakReference<Object> reference, int identityHash) {
    weak = reference;
    phantom = new PhantomReference<>(reference.get(), null);
    hash = identityHash;
  }

  public static WatchedObject of(@Nullable Object object) {
    return new WatchedObject(new WeakReference<>(object), System.identityHashCode(object));
  }

  /** The object's identity hash. */
  public int hash() {
    return hash;
  }

  public boolean refersTo(Object object) {
    return phantom.refersTo(object);
  }

  /**
   * The object's class, or null once it is collected. At worst, asking keeps the object alive
   * through a concurrent marking.
   */
  public @Nullable Class<?> type() {
    Object object = Referents.of(phantom);
    return object == null ? null : object.getClass();
  }

  /** It avoids {@code get}, which would keep the object alive through a concurrent marking. */
  boolean isCollected() {
    return phantom.refersTo(null);
  }

  /** Whether a collection has found it unreachable, and has kept it at most for a finalizer. */
  boolean wasUnreachable() {
    return weak.refersTo(null);
  }

  boolean isSameAs(WatchedObject other) {
    return hash == other.hash && !isCollected() && other.weak.refersTo(weak.get());
  }
}
