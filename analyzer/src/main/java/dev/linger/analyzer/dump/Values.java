package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.ClassRecord;
import dev.linger.analyzer.hprof.ValueType;
import dev.linger.events.heap.HeapClass;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JDK's own objects in a dump by the names of their fields, which differ from release to
 * release. What is not there gives null, 0 or no text.
 */
final class Values {
  /** No more of a string is read. */
  private static final int LONGEST_TEXT = 1000;

  /** The JDK has a counter for each core or each segment, at most. */
  private static final int MOST_COUNTERS = 4096;

  private final DumpHeap heap;

  Values(DumpHeap heap) {
    this.heap = heap;
  }

  private static DumpClass.@Nullable Slot slot(@Nullable DumpObject object, String field) {
    return object == null
            || object.represented != null
            || object.type.form() != HeapClass.Form.INSTANCE
        ? null
        : object.type.slot(field);
  }

  boolean has(@Nullable DumpObject object, String field) {
    return slot(object, field) != null;
  }

  @Nullable DumpObject object(@Nullable DumpObject object, String field) {
    DumpClass.Slot slot = slot(object, field);
    return object == null || slot == null || slot.type() != ValueType.REFERENCE
        ? null
        : heap.reference(object, slot.offset());
  }

  long number(@Nullable DumpObject object, String field) {
    DumpClass.Slot slot = slot(object, field);
    return object == null || slot == null ? 0 : number(slot.type(), object.base - slot.offset());
  }

  private long number(ValueType type, long at) {
    return switch (type) {
      case BYTE -> heap.file.bytes.u1(at);
      case INT -> (int) heap.file.bytes.u4(at);
      case LONG -> heap.file.bytes.u8(at);
      default -> 0;
    };
  }

  /**
   * The first static field with one of the names in one of the JDK's classes, as {@code
   * Class.field}.
   */
  private Optional<ClassRecord.Field> staticField(String... names) {
    for (String name : names) {
      int dot = name.lastIndexOf('.');
      DumpClass type = heap.bootClass(name.substring(0, dot));
      for (ClassRecord.Field field :
          type == null ? List.<ClassRecord.Field>of() : type.staticFields()) {
        if (heap.file.symbol(field.nameId()).equals(name.substring(dot + 1))) {
          return Optional.of(field);
        }
      }
    }
    return Optional.empty();
  }

  @Nullable DumpObject staticObject(String... names) {
    return staticField(names)
        .filter(field -> field.type() == ValueType.REFERENCE)
        .map(field -> heap.byId(heap.file.id(field.at())))
        .orElse(null);
  }

  /** The number may be in the field, or in an atomic one that it refers to. */
  long staticNumber(String... names) {
    return staticField(names).map(field -> number(field.type(), field.at())).orElse(0L)
        + number(staticObject(names), "value");
  }

  /** See {@link Heap#text}. Older JDKs name a thread with an array of characters. */
  String text(@Nullable DumpObject value) {
    if (value == null) {
      return "";
    }
    return switch (value.type.name()) {
      case "java.lang.String" -> string(value);
      case "char[]" -> characters(value, 0, value.length, StandardCharsets.UTF_16BE);
      case "java.lang.Long", "java.lang.Integer" -> Long.toString(number(value, "value"));
      case "java.util.UUID" ->
          new UUID(number(value, "mostSigBits"), number(value, "leastSigBits")).toString();
      default -> "";
    };
  }

  private String string(DumpObject string) {
    DumpObject array = object(string, "value");
    if (array == null) {
      return "";
    }
    if (array.type.element == ValueType.CHAR) {
      long count = has(string, "count") ? number(string, "count") : array.length;
      return characters(array, number(string, "offset"), count, StandardCharsets.UTF_16BE);
    }
    // The bytes of a compact string are in the order of the machine.
    Charset wide =
        number(string, "coder") == 0
            ? StandardCharsets.ISO_8859_1
            : staticNumber("java.lang.StringUTF16.HI_BYTE_SHIFT") == 0
                ? StandardCharsets.UTF_16LE
                : StandardCharsets.UTF_16BE;
    return characters(array, 0, array.length, wide);
  }

  private String characters(DumpObject array, long from, long count, Charset charset) {
    int width = array.type.element.bytes(0);
    long length =
        from < 0 ? 0 : Math.max(0, Math.min(LONGEST_TEXT, Math.min(count, array.length - from)));
    return new String(
        heap.file.bytes.copy(array.base + from * width, (int) length * width), charset);
  }

  /** See {@link Heap#computedSize}. */
  long sizeOf(DumpObject collection) {
    return switch (collection.type.name()) {
      case "java.util.concurrent.ConcurrentHashMap" ->
          number(collection, "baseCount")
              + sum(object(collection, "counterCells"), "value")
              + sum(object(collection, "segments"), "count");
      case "java.util.concurrent.ConcurrentSkipListMap" -> {
        DumpObject adder = object(collection, "adder");
        yield has(collection, "adder")
            ? number(adder, "base") + sum(object(adder, "cells"), "value")
            : -1;
      }
      case "java.util.ArrayDeque" ->
          Math.floorMod(
              number(collection, "tail") - number(collection, "head"),
              Math.max(1, length(object(collection, "elements"))));
      case "java.util.concurrent.CopyOnWriteArrayList" -> length(object(collection, "array"));
      case "java.util.concurrent.LinkedBlockingQueue" ->
          number(object(collection, "count"), "value");
      default -> -1;
    };
  }

  private static int length(@Nullable DumpObject array) {
    return array == null ? 0 : array.length;
  }

  private long sum(@Nullable DumpObject counters, String field) {
    long sum = 0;
    if (counters != null && counters.type.form() == HeapClass.Form.REFERENCE_ARRAY) {
      for (int i = 0; i < Math.min(MOST_COUNTERS, counters.length); i++) {
        sum += number(heap.element(counters, i), field);
      }
    }
    return sum;
  }
}
