package dev.linger.agent.chains.objects;

import java.util.Locale;
import java.util.function.ToLongFunction;
import jdk.internal.misc.Unsafe;

/** How many bytes objects take. The JVM is asked once for each class, and arrays are computed. */
public final class Sizes {

  private final ToLongFunction<Object> jvm;
  private final long alignment;
  private final long objectArrayBase = baseOf(Object[].class);

  public Sizes(ToLongFunction<Object> jvm) {
    this.jvm = jvm;
    long empty = jvm.applyAsLong(new byte[0]);
    long step = 0;
    for (int length = 1; step == 0; length++) {
      step = jvm.applyAsLong(new byte[length]) - empty;
    }
    alignment = step;
  }

  /** The size of the smallest object, or 16 if that is less. */
  long smallest() {
    return Math.min(16, jvm.applyAsLong(new Object()));
  }

  long of(Object object) {
    return jvm.applyAsLong(object);
  }

  long aligned(long bytes) {
    return (bytes + alignment - 1) & -alignment;
  }

  long headerOf(Class<?> arrayType) {
    return arrayType.getComponentType().isPrimitive() ? baseOf(arrayType) : objectArrayBase;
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
