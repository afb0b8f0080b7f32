package dev.linger.agent.host;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Reads what any reference refers to, by calling {@code Reference.get} past its overrides. Those
 * may be the application's code, may renew a soft reference, or may hide the referent.
 *
 * <p>The field must never be read through {@code Unsafe}. Compiled code treats that as a strong
 * read, so on ZGC it can return an object that has already been found dead, and the JVM crashes.
 */
public final class Referents {
  private static final MethodHandle GET = findGet();

  private Referents() {}

  /**
   * The referent, or null if there is none. While a concurrent collector clears references, it is
   * also null for an object that is kept only for a finalizer.
   */
  public static @Nullable Object of(Reference<?> reference) {
    try {
      return (Object) GET.invokeExact(reference);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle findGet() {
    try {
      return MethodHandles.privateLookupIn(Reference.class, MethodHandles.lookup())
          .findSpecial(
              Reference.class, "get", MethodType.methodType(Object.class), Reference.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("java.lang.ref is not open to Linger", e);
    }
  }
}
