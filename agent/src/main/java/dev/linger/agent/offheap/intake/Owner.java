package dev.linger.agent.offheap.intake;

import java.lang.ref.WeakReference;

/**
 * The Java object that a block belongs to.
 *
 * @param frees whether the block is freed when the object is collected
 */
public record Owner(WeakReference<Object> reference, int hash, boolean frees, String type) {
  static Owner of(Object owner, boolean frees) {
    return new Owner(
        new WeakReference<>(owner),
        System.identityHashCode(owner),
        frees,
        owner.getClass().getName());
  }
}
