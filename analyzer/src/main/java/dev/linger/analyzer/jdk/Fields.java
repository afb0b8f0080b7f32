package dev.linger.analyzer.jdk;

import dev.linger.events.Emission;
import java.util.Objects;
import jdk.jfr.consumer.RecordedObject;
import org.jspecify.annotations.Nullable;

/** Reads the fields of the JDK's events, which come and go between its releases. */
final class Fields {
  private Fields() {}

  static long number(RecordedObject object, String field) {
    return object.hasField(field) ? object.getLong(field) : Emission.UNKNOWN;
  }

  static String text(RecordedObject object, String field) {
    return object.hasField(field) ? Objects.requireNonNullElse(object.getString(field), "") : "";
  }

  static @Nullable RecordedObject object(RecordedObject object, String field) {
    return object.hasField(field) ? object.getValue(field) : null;
  }
}
