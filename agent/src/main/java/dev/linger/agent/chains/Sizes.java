package dev.linger.agent.chains;

import java.lang.reflect.Array;
import java.util.Locale;
import java.util.function.ToLongFunction;
import jdk.internal.misc.Unsafe;

/** How many bytes objects take. The JVM is asked once for each class, and arrays are computed. */
final class Sizes {
  private static final long STACK_CHUNK_HEADER = 48;

  private final ToLongFunction<Object> jvm;
  private final long alignment;

  Sizes(ToLongFunction<Object> jvm) {
    this.jvm = jvm;
    long empty = jvm.applyAsLong(new byte[0]);
    long step = 0;
    for (int length = 1; step == 0; length++) {
      step = jvm.applyAsLong(new byte[length]) - empty;
    }
    alignment = step;
  }

  static int stackWordsOffset(Class<?> type) {
    return type.getName().equals("jdk.internal.vm.StackChunk")
        ? (int) Unsafe.getUnsafe().objectFieldOffset(type, "size")
        : 0;
  }

  /** The size of the smallest object, or 16 if that is less. */
  long smallest() {
    return Math.min(16, jvm.applyAsLong(new Object()));
  }

  long of(Object object, Layout layout) {
    if (layout.elementBytes != 0) {
      long used = layout.bytes + (long) Array.getLength(object) * layout.elementBytes;
      return (used + alignment - 1) & -alignment;
    }
    if (layout.stackWords != 0) {
      // Compiled code gives the size of its fields alone. A bitmap with two bits for each word
      // follows the stack.
      long words = Unsafe.getUnsafe().getInt(object, layout.stackWords);
      return STACK_CHUNK_HEADER + (words + (words + 31) / 32) * Long.BYTES;
    }
    if (layout.bytes == 0 || layout.variesInSize) {
      layout.bytes = jvm.applyAsLong(object);
    }
    return layout.bytes;
  }

  /**
   * Where an array's elements begin. The method for this has another return type in later JDKs, and
   * so has each constant, which is why they are read as fields.
   */
  static long baseOf(Class<?> arrayType) {
    Class<?> element = arrayType.getComponentType();
    String kind = element.isPrimitive() ? element.getName().toUpperCase(Locale.ROOT) : "OBJECT";
    try {
      return Unsafe.class.getField("ARRAY_" + kind + "_BASE_OFFSET").getLong(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK does not show where arrays begin", e);
    }
  }
}
