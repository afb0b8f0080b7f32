package dev.linger.agent.chains;

import dev.linger.agent.instrument.ClassCatalog;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.misc.Unsafe;

/**
 * Finds where a class's own reference fields lie. HotSpot keeps static ones in the class object.
 */
final class FieldOffsets {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private final FieldSource source;

  record Field(String name, int offset, boolean isPrimitiveArray) {}

  FieldOffsets(FieldSource source) {
    this.source = source;
  }

  List<Field> ofInstances(Class<?> type) {
    return of(type, /* statics= */ false);
  }

  List<Field> ofClass(Class<?> type) {
    return of(type, /* statics= */ true);
  }

  /** Whether a static field whose value is known can be read. Not every JDK need allow it. */
  boolean canReadStatics() {
    for (Field field : ofClass(Boolean.class)) {
      if (field.name().equals("TYPE")) {
        return UNSAFE.getReference(Boolean.class, field.offset()) == boolean.class;
      }
    }
    return false;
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
          int offset = (int) UNSAFE.objectFieldOffset(type, name);
          fields.add(new Field(name, offset, kind == ClassCatalog.PRIMITIVE_ARRAY));
        } catch (InternalError | IllegalArgumentException e) {
          // A later agent has removed the field, or this JDK gives no offsets of static ones.
        }
      }
    }
    return fields;
  }
}
