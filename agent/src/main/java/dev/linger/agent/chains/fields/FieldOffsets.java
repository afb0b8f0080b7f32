package dev.linger.agent.chains.fields;

import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.events.heap.HeapClass.Field;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/**
 * Finds where a class's own reference fields lie.
 *
 * <p>HotSpot keeps the static ones in the class object, side by side in the order of their
 * declaration and before any number. They are found by counting, because since JDK 26 their offsets
 * are given only through reflection, which would load their types.
 */
public final class FieldOffsets {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private static final int REFERENCE_BYTES = UNSAFE.arrayIndexScale(Object[].class);

  private final FieldSource source;
  private final int firstStatic = reflectedOffset("first");

  /** Static fields of every size, to test the counting on. */
  @SuppressWarnings({"UnusedVariable", "FieldCanBeFinal"})
  private static final class Mixed {
    private static final long wide = 1;
    private static final String first = "";
    private static final byte narrow = 1;
    private static final int[] second = {};
    private static final int medium = 1;
    private static final Object third = "";
  }

  public FieldOffsets(FieldSource source) {
    this.source = source;
  }

  public List<Field> ofInstances(Class<?> type) {
    return of(type, /* statics= */ false);
  }

  public List<Field> ofClass(Class<?> type) {
    return of(type, /* statics= */ true);
  }

  /** Its own boolean instance fields, which must never be read as references. */
  public List<Field> booleansOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (String name : source.booleansOf(type)) {
      fields.add(new Field(name, (int) UNSAFE.objectFieldOffset(type, name), false));
    }
    return fields;
  }

  /** Whether this JVM lays static fields out as expected, and the source knows a class's fields. */
  public boolean canReadStatics() {
    return reflectedOffset("second") == firstStatic + REFERENCE_BYTES
        && reflectedOffset("third") == firstStatic + 2 * REFERENCE_BYTES
        && ofClass(Boolean.class)
            .contains(new Field("TYPE", reflectedOffset(Boolean.class, "TYPE"), false));
  }

  private static int reflectedOffset(String name) {
    return reflectedOffset(Mixed.class, name);
  }

  private static int reflectedOffset(Class<?> type, String name) {
    try {
      return (int) UNSAFE.staticFieldOffset(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw new LinkageError(type.getName() + " has no field " + name, e);
    }
  }

  private List<Field> of(Class<?> type, boolean statics) {
    String all = type.isArray() || type.isPrimitive() ? null : source.fieldsOf(type);
    if (all == null || all.isEmpty()) {
      return List.of();
    }
    List<Field> fields = new ArrayList<>();
    for (int at = 0; at < all.length(); at = all.indexOf('/', at) + 1) {
      char kind = all.charAt(at);
      if ((kind == ClassCatalog.STATIC) == statics) {
        String name = all.substring(at + 1, all.indexOf('/', at));
        try {
          int offset =
              statics
                  ? firstStatic + fields.size() * REFERENCE_BYTES
                  : (int) UNSAFE.objectFieldOffset(type, name);
          fields.add(new Field(name, offset, kind == ClassCatalog.PRIMITIVE_ARRAY));
        } catch (InternalError | IllegalArgumentException e) {
          // A later agent has removed the field.
        }
      }
    }
    return fields;
  }
}
