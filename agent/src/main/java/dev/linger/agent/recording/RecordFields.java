package dev.linger.agent.recording;

import dev.linger.events.jfr.EmissionWriter;
import java.lang.reflect.RecordComponent;
import java.util.IdentityHashMap;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of the model's records. Reflection would generate classes for its calls, and
 * spoil a type profile that frameworks depend on.
 */
final class RecordFields implements EmissionWriter.Reader {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private final IdentityHashMap<RecordComponent, Long> offsets = new IdentityHashMap<>();

  @Override
  public @Nullable Object read(RecordComponent component, Object item) {
    long offset =
        offsets.computeIfAbsent(
            component, one -> UNSAFE.objectFieldOffset(one.getDeclaringRecord(), one.getName()));
    Object owner = component.getDeclaringRecord().cast(item);
    Class<?> type = component.getType();
    if (!type.isPrimitive()) {
      return UNSAFE.getReference(owner, offset);
    }
    return switch (type.getName()) {
      case "long" -> (Object) UNSAFE.getLong(owner, offset);
      case "int" -> (Object) UNSAFE.getInt(owner, offset);
      case "double" -> (Object) UNSAFE.getDouble(owner, offset);
      case "boolean" -> (Object) UNSAFE.getBoolean(owner, offset);
      default -> throw new IllegalArgumentException("no event has a field of type " + type);
    };
  }
}
