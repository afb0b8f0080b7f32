package dev.linger.build;

import dev.linger.agent.recording.ChunkTypes;
import dev.linger.build.JfrType.Field;
import dev.linger.build.JfrType.Form;
import dev.linger.build.JfrType.Kind;
import dev.linger.build.JfrType.Tag;
import dev.linger.events.jfr.EventSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The types in Linger's file. Those of the JDK have the names, fields and field order that {@code
 * jfr metadata} prints, because JMC and {@code jfr} look for exactly those.
 */
final class JfrSchema {
  private static final String STRING = "java.lang.String";
  private static final String CLASS = "java.lang.Class";
  private static final String THREAD = "java.lang.Thread";
  private static final String SYMBOL = "jdk.types.Symbol";
  private static final String LOADER = "jdk.types.ClassLoader";
  private static final String OLD_OBJECT = "jdk.types.OldObject";
  private static final Tag UNSIGNED = Tag.of("Unsigned");
  private static final Tag BYTES = Tag.of("DataAmount", "BYTES");
  private static final Tag ADDRESS = Tag.of("MemoryAddress");
  private static final Tag TIMESPAN = Tag.of("Timespan", "TICKS");
  private static final Tag TIMESTAMP = Tag.of("Timestamp", "TICKS");
  private static final Field START = inline("startTime", "long", TIMESTAMP);
  private static final Field DURATION = inline("duration", "long", TIMESPAN);
  private static final Field GC_ID = inline("gcId", "int", UNSIGNED);

  private final Map<String, JfrType> types = new LinkedHashMap<>();

  private JfrSchema() {}

  static Map<String, JfrType> types() {
    JfrSchema schema = new JfrSchema();
    EventSchema.all().forEach(schema::lingerEvent);
    schema.basics();
    schema.code();
    schema.oldObjects();
    schema.jvmEvents();
    return schema.types;
  }

  private void basics() {
    for (String name : List.of("boolean", "short", "int", "long", "double", STRING)) {
      add(name, Kind.VALUE, List.of());
    }
    List<Tag> content = List.of(Tag.of("ContentType"));
    add("jdk.jfr.ContentType", Kind.ANNOTATION, List.of());
    add("jdk.jfr.Label", Kind.ANNOTATION, List.of(), inline("value", STRING));
    add(
        "jdk.jfr.Category",
        Kind.ANNOTATION,
        List.of(),
        new Field("value", STRING, Form.ARRAY, List.of()));
    for (String name : List.of("Timestamp", "Timespan", "DataAmount")) {
      add(
          "jdk.jfr." + name,
          Kind.ANNOTATION,
          content,
          new Field("value", STRING, Form.INLINE, List.of()));
    }
    for (String name : List.of("Unsigned", "MemoryAddress", "Percentage", "Frequency")) {
      add("jdk.jfr." + name, Kind.ANNOTATION, content);
    }
  }

  private void code() {
    simple(SYMBOL, "string");
    simple("jdk.types.FrameType", "description");
    value(
        "jdk.types.ThreadGroup", pooled("parent", "jdk.types.ThreadGroup"), inline("name", STRING));
    value(
        THREAD,
        inline("osName", STRING),
        inline("osThreadId", "long"),
        inline("javaName", STRING),
        inline("javaThreadId", "long"),
        pooled("group", "jdk.types.ThreadGroup"));
    value(LOADER, pooled("type", CLASS), pooled("name", SYMBOL));
    value(
        "jdk.types.Module",
        pooled("name", SYMBOL),
        pooled("version", SYMBOL),
        pooled("location", SYMBOL),
        pooled("classLoader", LOADER));
    value(
        "jdk.types.Package",
        pooled("name", SYMBOL),
        pooled("module", "jdk.types.Module"),
        inline("exported", "boolean"));
    value(
        CLASS,
        pooled("classLoader", LOADER),
        pooled("name", SYMBOL),
        pooled("package", "jdk.types.Package"),
        inline("modifiers", "int"),
        inline("hidden", "boolean"));
    value(
        "jdk.types.Method",
        pooled("type", CLASS),
        pooled("name", SYMBOL),
        pooled("descriptor", SYMBOL),
        inline("modifiers", "int"),
        inline("hidden", "boolean"));
    value(
        "jdk.types.StackFrame",
        pooled("method", "jdk.types.Method"),
        inline("lineNumber", "int"),
        inline("bytecodeIndex", "int"),
        pooled("type", "jdk.types.FrameType"));
    value(
        "jdk.types.StackTrace",
        inline("truncated", "boolean"),
        new Field("frames", "jdk.types.StackFrame", Form.ARRAY, List.of()));
  }

  private void oldObjects() {
    simple(OLD_OBJECT + "RootSystem", "system");
    simple(OLD_OBJECT + "RootType", "type");
    value(
        OLD_OBJECT + "GcRoot",
        inline("description", STRING),
        pooled("system", OLD_OBJECT + "RootSystem"),
        pooled("type", OLD_OBJECT + "RootType"));
    value(OLD_OBJECT + "Array", inline("size", "int"), inline("index", "int"));
    value(OLD_OBJECT + "Field", inline("name", STRING), inline("modifiers", "short"));
    value(
        "jdk.types.Reference",
        pooled("array", OLD_OBJECT + "Array"),
        pooled("field", OLD_OBJECT + "Field"),
        pooled("object", OLD_OBJECT),
        inline("skip", "int"));
    value(
        OLD_OBJECT,
        inline("address", "long", UNSIGNED, ADDRESS),
        pooled("type", CLASS),
        inline("description", STRING),
        pooled("referrer", "jdk.types.Reference"));
    event(
        "OldObjectSample",
        "Profiling",
        DURATION,
        pooled("eventThread", THREAD),
        pooled("stackTrace", "jdk.types.StackTrace"),
        inline("allocationTime", "long", UNSIGNED, TIMESTAMP),
        bytes("objectSize"),
        inline("objectAge", "long", UNSIGNED, TIMESPAN),
        bytes("lastKnownHeapUsage"),
        pooled("object", OLD_OBJECT),
        inline("arrayElements", "int"),
        pooled("root", OLD_OBJECT + "GcRoot"));
  }

  private void jvmEvents() {
    simple("jdk.types.GCWhen", "when");
    simple("jdk.types.GCName", "name");
    simple("jdk.types.GCCause", "cause");
    value(
        "jdk.types.VirtualSpace",
        inline("start", "long", UNSIGNED, ADDRESS),
        inline("committedEnd", "long", UNSIGNED, ADDRESS),
        bytes("committedSize"),
        inline("reservedEnd", "long", UNSIGNED, ADDRESS),
        bytes("reservedSize"));
    event(
        "GCHeapSummary",
        "GC",
        GC_ID,
        pooled("when", "jdk.types.GCWhen"),
        inline("heapSpace", "jdk.types.VirtualSpace"),
        bytes("heapUsed"));
    event(
        "GarbageCollection",
        "GC",
        DURATION,
        GC_ID,
        pooled("name", "jdk.types.GCName"),
        pooled("cause", "jdk.types.GCCause"),
        inline("sumOfPauses", "long", UNSIGNED, TIMESPAN),
        inline("longestPause", "long", UNSIGNED, TIMESPAN));
    event("YoungGarbageCollection", "GC", DURATION, GC_ID);
    event("OldGarbageCollection", "GC", DURATION, GC_ID);
    event(
        "ClassLoadingStatistics",
        "Class Loading",
        inline("loadedClassCount", "long"),
        inline("unloadedClassCount", "long"));
    event(
        "JVMInformation",
        "Runtime",
        inline("jvmName", STRING),
        inline("jvmVersion", STRING),
        inline("jvmArguments", STRING),
        inline("jvmFlags", STRING),
        inline("javaArguments", STRING),
        inline("jvmStartTime", "long", Tag.of("Timestamp", "MILLISECONDS_SINCE_EPOCH")),
        inline("pid", "long"));
  }

  private void lingerEvent(EventSchema event) {
    List<Field> fields = new ArrayList<>(List.of(START));
    for (EventSchema.Field field : event.fields()) {
      List<Tag> tags = new ArrayList<>(List.of(Tag.of("Label", field.label())));
      field
          .units()
          .forEach(
              unit ->
                  tags.add(
                      new Tag(
                          unit.annotationType().getName(),
                          EventSchema.valueOf(unit).map(List::of).orElse(List.of()))));
      fields.add(new Field(field.name(), field.type().getName(), Form.INLINE, tags));
    }
    add(
        event.name(),
        Kind.EVENT,
        List.of(Tag.of("Label", event.label()), Tag.of("Category", "Linger")),
        fields.toArray(new Field[0]));
  }

  private void event(String name, String category, Field... fields) {
    Field[] all = prepend(START, fields).toArray(new Field[0]);
    add(
        "jdk." + name,
        Kind.EVENT,
        List.of(label(name), Tag.of("Category", "Java Virtual Machine", category)),
        all);
  }

  private void simple(String name, String field) {
    add(name, Kind.SIMPLE, List.of(), inline(field, STRING));
  }

  private void value(String name, Field... fields) {
    add(name, Kind.VALUE, List.of(), fields);
  }

  private void add(String name, Kind kind, List<Tag> tags, Field... fields) {
    types.put(
        name,
        new JfrType(ChunkTypes.FIRST_ID + (long) types.size(), name, kind, tags, List.of(fields)));
  }

  private static Field bytes(String name) {
    return inline(name, "long", UNSIGNED, BYTES);
  }

  private static Field inline(String name, String type, Tag... tags) {
    return new Field(name, type, Form.INLINE, prepend(label(name), tags));
  }

  private static <T> List<T> prepend(T first, T[] rest) {
    List<T> all = new ArrayList<>(List.of(rest));
    all.add(0, first);
    return all;
  }

  private static Field pooled(String name, String type) {
    return new Field(name, type, Form.POOLED, List.of(label(name)));
  }

  private static Tag label(String camelCase) {
    String words = camelCase.replaceAll("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ");
    return Tag.of("Label", Character.toUpperCase(words.charAt(0)) + words.substring(1));
  }
}
