package dev.linger.events.jfr;

import dev.linger.events.Fallback;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the model's enums, to which a later release may have added constants. */
final class EnumText {
  private EnumText() {}

  /** The constant of this name, or else the enum's {@link Fallback}. */
  static <E> E read(Class<E> type, String name) {
    E known = constant(type, name);
    return known == null ? fallback(type) : known;
  }

  private static <E> E fallback(Class<E> type) {
    for (Field field : type.getFields()) {
      if (field.isAnnotationPresent(Fallback.class)) {
        return Objects.requireNonNull(constant(type, field.getName()));
      }
    }
    throw new AssertionError(type + " has no fallback");
  }

  private static <E> @Nullable E constant(Class<E> type, String name) {
    for (E constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    return null;
  }
}
