package dev.linger.events.heap.walk;

import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A field that may tell what state an object is in: a boolean, an enum, or an atomic or boxed one.
 * It reads no other value, and calls none of the application's code.
 */
public final class Flag {
  static final int OTHER = -1;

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

  private static final int NO_TYPE = -1;
  private static final int BOOLEAN_TYPE = -2;

  private enum Kind {
    BOOLEAN,
    TASK_STATE,
    REFERENCE
  }

  public final String name;
  private final SearchTables tables;
  private final int offset;
  private final Kind kind;

  /** The names of its values by their numbers. A reference's first is null's. */
  private List<String> values;

  /** As {@link Layout#valueType}, once it has held an enum or a boolean. */
  private int valueType = NO_TYPE;

  private boolean other;
  private @Nullable Layout latest;

  private Flag(SearchTables tables, String name, int offset, Kind kind, List<String> values) {
    this.tables = tables;
    this.name = name;
    this.offset = offset;
    this.kind = kind;
    this.values = values;
  }

  /**
   * Those of a class and its superclasses. The JDK's collections, strings and threads have none.
   */
  static List<Flag> of(HeapClass type, SearchTables tables) {
    List<Flag> flags = new ArrayList<>();
    for (HeapClass owner = type; owner != null; owner = owner.parent()) {
      List<String> states = TASK_STATES.get(owner.name());
      int state = states == null ? HeapClass.NO_FIELD : owner.offsetOf(owner.name(), "state");
      if (states != null && state != HeapClass.NO_FIELD) {
        flags.add(new Flag(tables, "state", state, Kind.TASK_STATE, states));
      } else if (!Layouts.isInside(owner)
          && !owner.name().startsWith("java.lang.")
          && !owner.name().startsWith("jdk.internal.")) {
        for (HeapClass.Field field : owner.booleans()) {
          flags.add(new Flag(tables, field.name(), field.offset(), Kind.BOOLEAN, BOOLEANS));
        }
        for (HeapClass.Field field : owner.references()) {
          if (!field.isPrimitiveArray()) {
            flags.add(
                new Flag(tables, field.name(), field.offset(), Kind.REFERENCE, List.of("null")));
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
    Heap heap = tables.heap();
    int value =
        switch (kind) {
          case BOOLEAN -> heap.booleanValue(object, offset) ? 1 : 0;
          case TASK_STATE -> heap.intValue(object, offset);
          case REFERENCE -> numberOf(heap, heap.reference(object, offset));
        };
    other |= value < 0 || value >= values.size();
    return other ? OTHER : value;
  }

  private int numberOf(Heap heap, @Nullable Object field) {
    Object value = field;
    if (value != null && layoutOf(value).value == Layout.Value.ATOMIC_REFERENCE) {
      value = heap.reference(value, layoutOf(value).valueOffset);
    }
    if (value == null) {
      return 0;
    }
    Layout layout = layoutOf(value);
    return switch (layout.value) {
      case ENUM -> ofConstant(heap, value, layout);
      case BOOLEAN -> ofTruth(heap.booleanValue(value, layout.valueOffset));
      case ATOMIC_BOOLEAN -> ofTruth(heap.intValue(value, layout.valueOffset) != 0);
      case ATOMIC_REFERENCE, NONE -> OTHER;
    };
  }

  @SuppressWarnings("ReferenceEquality")
  private Layout layoutOf(Object value) {
    Object type = tables.heap().classOf(value);
    if (latest == null || latest.type.object() != type) {
      latest = tables.layouts().of(type);
    }
    return latest;
  }

  private int ofTruth(boolean truth) {
    int number = number(BOOLEAN_TYPE, truth ? 1 : 0);
    if (number != OTHER) {
      values.set(number, BOOLEANS.get(number - 1));
    }
    return number;
  }

  private int ofConstant(Heap heap, Object constant, Layout layout) {
    int number = number(layout.valueType, heap.intValue(constant, layout.valueOffset));
    if (number != OTHER && values.get(number).isEmpty()) {
      int field = layout.type.offsetOf(Layouts.ENUM, "name");
      Object label = field == HeapClass.NO_FIELD ? null : heap.reference(constant, field);
      values.set(number, label == null ? "" : heap.text(label));
    }
    return number;
  }

  private int number(int type, int ordinal) {
    if (valueType == NO_TYPE) {
      valueType = type;
      values = new ArrayList<>(values);
    }
    if (type != valueType || ordinal < 0 || ordinal >= MOST_VALUES) {
      return OTHER;
    }
    while (values.size() <= ordinal + 1) {
      values.add("");
    }
    return ordinal + 1;
  }

  /** Whether it has held a boolean or an enum, and nothing else but null. */
  boolean isState() {
    return !other && (kind != Kind.REFERENCE || valueType != NO_TYPE);
  }

  public String nameOf(int value) {
    return values.get(value);
  }
}
