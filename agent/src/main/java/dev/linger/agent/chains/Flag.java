package dev.linger.agent.chains;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * A field that may tell what state an object is in: a boolean, an enum, or an atomic or boxed one.
 * It reads no other value, and calls none of the application's code.
 */
final class Flag {
  static final int OTHER = -1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final List<String> BOOLEANS = List.of("false", "true");

  /** The JDK's tasks keep an enum in an {@code int}. These are the names of its values. */
  private static final Map<String, List<String>> TASK_STATES =
      Map.of(
          "java.util.concurrent.FutureTask",
          List.of(
              "NEW",
              "COMPLETING",
              "NORMAL",
              "EXCEPTIONAL",
              "CANCELLED",
              "INTERRUPTING",
              "INTERRUPTED"),
          "java.util.TimerTask",
          List.of("VIRGIN", "SCHEDULED", "EXECUTED", "CANCELLED"));

  /** An enum with more constants is data, such as a country. */
  private static final int MOST_VALUES = 32;

  private enum Kind {
    BOOLEAN,
    TASK_STATE,
    REFERENCE
  }

  final String name;
  private final long offset;
  private final Kind kind;

  /** The names of its values by their numbers. A reference's first is null's. */
  private List<String> values;

  private @Nullable Class<?> valueType;
  private boolean other;

  private Flag(String name, long offset, Kind kind, List<String> values) {
    this.name = name;
    this.offset = offset;
    this.kind = kind;
    this.values = values;
  }

  /**
   * Those of a class and its superclasses. The JDK's collections, strings and threads have none.
   */
  static List<Flag> of(Class<?> type, FieldOffsets fields) {
    List<Flag> flags = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      List<String> states = TASK_STATES.get(owner.getName());
      if (states != null) {
        flags.add(
            new Flag("state", UNSAFE.objectFieldOffset(owner, "state"), Kind.TASK_STATE, states));
      } else if (!Layouts.isInside(owner)
          && !owner.getName().startsWith("java.lang.")
          && !owner.getName().startsWith("jdk.internal.")) {
        for (FieldOffsets.Field field : fields.booleansOf(owner)) {
          flags.add(new Flag(field.name(), field.offset(), Kind.BOOLEAN, BOOLEANS));
        }
        for (FieldOffsets.Field field : fields.ofInstances(owner)) {
          if (!field.isPrimitiveArray()) {
            flags.add(new Flag(field.name(), field.offset(), Kind.REFERENCE, List.of("null")));
          }
        }
      }
    }
    return flags;
  }

  /**
   * The number of its value in an object, or {@link #OTHER} from when it has held anything else.
   */
  int read(Object object) {
    int value =
        switch (kind) {
          case BOOLEAN -> UNSAFE.getBoolean(object, offset) ? 1 : 0;
          case TASK_STATE -> UNSAFE.getInt(object, offset);
          case REFERENCE -> numberOf(UNSAFE.getReference(object, offset));
        };
    other |= value < 0 || value >= values.size();
    return other ? OTHER : value;
  }

  @SuppressWarnings("EnumOrdinal")
  private int numberOf(@Nullable Object field) {
    Object value = field instanceof AtomicReference<?> atomic ? atomic.get() : field;
    if (value instanceof Enum<?> constant) {
      return number(
          constant.getDeclaringClass(), constant.ordinal(), String.valueOf(constant.name()));
    }
    if (value instanceof AtomicBoolean || value instanceof Boolean) {
      int truth = (value instanceof AtomicBoolean atomic ? atomic.get() : (Boolean) value) ? 1 : 0;
      return number(Boolean.class, truth, BOOLEANS.get(truth));
    }
    return value == null ? 0 : OTHER;
  }

  private int number(Class<?> type, int ordinal, String label) {
    if (valueType == null) {
      valueType = type;
      values = new ArrayList<>(values);
    }
    if (type != valueType || ordinal >= MOST_VALUES) {
      return OTHER;
    }
    while (values.size() <= ordinal + 1) {
      values.add("");
    }
    values.set(ordinal + 1, label);
    return ordinal + 1;
  }

  /** Whether it has held a boolean or an enum, and nothing else but null. */
  boolean isState() {
    return !other && (kind != Kind.REFERENCE || valueType != null);
  }

  String nameOf(int value) {
    return values.get(value);
  }
}
