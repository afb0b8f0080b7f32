package dev.linger.events.heap;

import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source of objects. Only the source knows what stands for an object: in a running JVM it is the
 * object itself, and for a dump its place in the file. No method runs the application's code.
 *
 * <p>An offset has to be one that the object's {@link HeapClass}, or a superclass, has given for a
 * field of that type. In a running JVM, any other can crash it.
 */
public abstract class Heap {
  /** The {@code Class} object of an object's class, which is the same instance each time. */
  public abstract Object classOf(Object object);

  /** Describes the class that a {@code Class} object stands for. */
  public abstract HeapClass describe(Object classObject);

  /** One of the JDK's own classes, if it has one of that name. */
  public abstract @Nullable HeapClass bootClass(String name);

  public abstract @Nullable Object reference(Object object, int offset);

  public abstract @Nullable Object staticReference(Object classObject, int offset);

  public abstract int intValue(Object object, int offset);

  public abstract boolean booleanValue(Object object, int offset);

  /** The length of an array of references. */
  public abstract int length(Object array);

  public abstract @Nullable Object element(Object array, int index);

  /** What a {@code Reference} of any strength refers to. */
  public abstract @Nullable Object referent(Object reference);

  /** Whether that is nothing. Asking does not keep the referent alive. */
  public abstract boolean isCleared(Object reference);

  /** The size of one of the JDK's collections that keeps it in no single field, or -1. */
  public abstract int computedSize(Object collection);

  /** A {@code String}, {@code Long}, {@code Integer} or {@code UUID} as text. */
  public abstract String text(Object value);

  /** Where an object is at this moment. */
  public abstract long address(@Nullable Object object);

  /** Gives the object at an address. Null if objects can move. */
  public @Nullable LongFunction<Object> byAddress() {
    return null;
  }

  public abstract boolean isSame(@Nullable Object one, @Nullable Object other);

  /** Gives an object again for as long as it lives, without keeping it alive. */
  public abstract Supplier<@Nullable Object> weakly(Object object);

  public abstract MarkSet newMarks(Arena arena);
}
