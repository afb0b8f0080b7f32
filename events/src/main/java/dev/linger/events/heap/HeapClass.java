package dev.linger.events.heap;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Heap} knows about one class. */
public abstract class HeapClass {
  /** No field has this offset. */
  public static final int NO_FIELD = 0;

  /** The fields of a virtual thread's piece of stack take this much. */
  private static final long STACK_CHUNK_HEADER = 48;

  /** What its objects are. */
  public enum Form {
    INSTANCE,
    REFERENCE_ARRAY,
    PRIMITIVE_ARRAY
  }

  /**
   * A field that the class itself declares.
   *
   * @param isPrimitiveArray whether it is known to refer to one
   */
  public record Field(String name, int offset, boolean isPrimitiveArray) {}

  /** Its {@code Class} object. */
  public abstract Object object();

  /** As in source, and without the address that makes each copy of a hidden class unique. */
  public abstract String name();

  public abstract @Nullable HeapClass parent();

  public abstract Form form();

  /** Whether the boot loader has defined it. */
  public abstract boolean isBoot();

  /** Whether it lives as long as the JVM, which makes it a root. */
  public abstract boolean isPermanent();

  /** Whether it is one of Linger's own. */
  public abstract boolean isProfiler();

  /** Whether it is a {@code Collection} or a {@code Map}. */
  public abstract boolean isCollection();

  public abstract boolean isQueue();

  public abstract boolean isMapEntry();

  public abstract List<Field> references();

  public abstract List<Field> staticReferences();

  public abstract List<Field> booleans();

  /** The offset of an instance field that it declares, or {@link #NO_FIELD}. */
  protected abstract int offsetOf(String field);

  public abstract boolean isInstance(Object object);

  /** The bytes that one of its objects takes in the JVM. */
  public abstract long sizeOf(Object object);

  /** Whether it is the JDK's class of that name. */
  public final boolean is(String bootClass) {
    return isBoot() && name().equals(bootClass);
  }

  /** Whether it is that class or a subclass. */
  public final boolean isA(String bootClass) {
    return ancestor(bootClass) != null;
  }

  /** The offset of a field that it has from one of the JDK's classes, or {@link #NO_FIELD}. */
  public final int offsetOf(String bootClass, String field) {
    HeapClass owner = ancestor(bootClass);
    return owner == null ? NO_FIELD : owner.offsetOf(field);
  }

  private @Nullable HeapClass ancestor(String bootClass) {
    HeapClass type = this;
    while (type != null && !type.is(bootClass)) {
      type = type.parent();
    }
    return type;
  }

  public final String packageName() {
    return name().substring(0, Math.max(0, name().lastIndexOf('.')));
  }

  /** Where a piece of a virtual thread's stack keeps its length, or {@link #NO_FIELD}. */
  protected final int stackWordsOffset() {
    return is("jdk.internal.vm.StackChunk") ? offsetOf("size") : NO_FIELD;
  }

  /** The size of such a piece. A bitmap with two bits for each word follows the stack. */
  protected static long stackChunkSize(long words) {
    return STACK_CHUNK_HEADER + (words + (words + 31) / 32) * Long.BYTES;
  }
}
