package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.ClassRecord;
import dev.linger.analyzer.hprof.Hprof;
import dev.linger.analyzer.hprof.ValueType;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.walk.Layouts;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A class of a dump. A dump lists no interfaces, so what is a collection has to be told from the
 * superclasses, from the names, and from the view of its entries that a map keeps.
 */
final class DumpClass extends HeapClass {
  private static final Pattern JDK_QUEUE = Pattern.compile("java\\.util\\.[\\w.]*(Queue|Deque)");
  private static final Pattern JDK_ENTRY =
      Pattern.compile("java\\.util\\..*(Map|Hashtable)\\$\\w*(Entry|Node)");

  /** A field, with an offset as {@link DumpObject#base} explains it. */
  record Slot(int offset, ValueType type) {}

  private final Hprof file;
  private final String name;
  private final Form form;

  /** Null for an array of primitives, whose objects name only the type of their elements. */
  private final @Nullable ClassRecord record;

  /** The type of its elements. An instance has none, and never asks. */
  final ValueType element;

  private int ownReferences;
  private int ownPrimitiveBytes;

  // These are set as the classes are linked.
  private @Nullable DumpClass parent;
  private @Nullable DumpObject object;
  private boolean permanent = true;
  private int bytesInDump;
  private ObjectLayout layout = ObjectLayout.USUAL;
  private long instanceSize;
  private int stackWords;

  private @Nullable Map<String, Slot> slots;

  DumpClass(Hprof file, ClassRecord record, String name) {
    this.file = file;
    this.record = record;
    this.name = name;
    form = name.endsWith("[]") ? Form.REFERENCE_ARRAY : Form.INSTANCE;
    element = ValueType.REFERENCE;
    for (ClassRecord.Field field : record.instanceFields()) {
      ownReferences += field.type() == ValueType.REFERENCE ? 1 : 0;
      ownPrimitiveBytes += field.type().bytes(0);
    }
  }

  /** Makes the class of the arrays of a primitive type. */
  DumpClass(Hprof file, ValueType element) {
    this.file = file;
    this.element = element;
    name = ClassNames.readable("[" + element.descriptor());
    form = Form.PRIMITIVE_ARRAY;
    record = null;
  }

  void link(@Nullable DumpClass superclass, DumpClass classClass, long number) {
    parent = superclass;
    object =
        new DumpObject(number, classClass, record == null ? 0 : record.endOfReferences(), 0, this);
  }

  /** Adds up its fields, once all classes are linked. */
  void layOut() {
    for (DumpClass type = this; type != null; type = type.parent) {
      bytesInDump += type.ownBytes(file.idSize);
    }
    stackWords = stackWordsOffset();
  }

  void assume(ObjectLayout assumed) {
    layout = assumed;
    instanceSize = instanceSize(assumed);
  }

  void setUnloadable() {
    permanent = false;
  }

  private int ownBytes(int referenceBytes) {
    return ownPrimitiveBytes + ownReferences * referenceBytes;
  }

  /** What the fields of one instance take in the file. */
  int bytesInDump() {
    return bytesInDump;
  }

  long loaderId() {
    return record == null ? 0 : record.loaderId();
  }

  @Override
  public DumpObject object() {
    return Objects.requireNonNull(object);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public @Nullable DumpClass parent() {
    return parent;
  }

  @Override
  public Form form() {
    return form;
  }

  @Override
  public boolean isBoot() {
    return loaderId() == 0;
  }

  @Override
  public boolean isPermanent() {
    return permanent;
  }

  @Override
  public boolean isProfiler() {
    return name.startsWith("dev.linger.agent.") || name.startsWith("java.lang.LingerHook");
  }

  @Override
  public boolean isCollection() {
    return isA("java.util.AbstractCollection")
        || isA("java.util.Dictionary")
        || hasName(type -> type.endsWith("Map"))
        || slot("entrySet") != null;
  }

  @Override
  public boolean isQueue() {
    return isA("java.util.LinkedList") || hasName(JDK_QUEUE.asMatchPredicate());
  }

  @Override
  public boolean isMapEntry() {
    return hasName(JDK_ENTRY.asMatchPredicate().or(type -> type.endsWith("MapEntry")));
  }

  private boolean hasName(Predicate<String> wanted) {
    return wanted.test(name) || (parent != null && parent.hasName(wanted));
  }

  /** Of a {@code Class}, a dump has only these three. */
  @Override
  public List<Field> references() {
    return is(Layouts.CLASS)
        ? List.of(
            new Field("classLoader", 3 * file.idSize, false),
            new Field("signers", 2 * file.idSize, false),
            new Field("protectionDomain", file.idSize, false))
        : declared(ValueType.REFERENCE);
  }

  @Override
  public List<Field> booleans() {
    return declared(ValueType.BOOLEAN);
  }

  private List<ClassRecord.Field> instanceFields() {
    return record == null ? List.of() : record.instanceFields();
  }

  private List<Field> declared(ValueType type) {
    return instanceFields().stream()
        .filter(field -> field.type() == type)
        .map(field -> new Field(file.symbol(field.nameId()), offsetOf(field), false))
        .toList();
  }

  private int offsetOf(ClassRecord.Field field) {
    return (int) (bytesInDump - field.at());
  }

  @Override
  protected int offsetOf(String field) {
    return instanceFields().stream()
        .filter(own -> file.symbol(own.nameId()).equals(field))
        .mapToInt(this::offsetOf)
        .findFirst()
        .orElse(NO_FIELD);
  }

  /** An instance field. Of two with the name, it is the superclass's. */
  @Nullable Slot slot(String field) {
    if (slots == null) {
      slots = new HashMap<>();
      for (DumpClass type = this; type != null; type = type.parent) {
        for (ClassRecord.Field own : type.instanceFields()) {
          slots.put(file.symbol(own.nameId()), new Slot(type.offsetOf(own), own.type()));
        }
      }
    }
    return slots.get(field);
  }

  List<ClassRecord.Field> staticFields() {
    return record == null ? List.of() : record.staticFields();
  }

  @Override
  public List<Field> staticReferences() {
    return statics(/* ofJvm= */ false);
  }

  /** The constants and locks that the JVM keeps for it, which a dump gives as static fields. */
  List<Field> jvmReferences() {
    return statics(/* ofJvm= */ true);
  }

  private List<Field> statics(boolean ofJvm) {
    return staticFields().stream()
        .filter(field -> field.type() == ValueType.REFERENCE)
        .map(
            field ->
                new Field(file.symbol(field.nameId()), (int) (field.at() - object().base), false))
        .filter(field -> field.name().startsWith("<") == ofJvm)
        .toList();
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean isInstance(Object other) {
    DumpClass type = ((DumpObject) other).type;
    while (type != null && type != this) {
      type = type.parent;
    }
    return type != null;
  }

  @Override
  public long sizeOf(Object instance) {
    DumpObject one = (DumpObject) instance;
    if (form != Form.INSTANCE) {
      return layout.ofArray(element.bytes(layout.referenceBytes()), one.length);
    }
    if (one.represented != null) {
      return layout.aligned(instanceSize + one.represented.staticBytes(layout));
    }
    return stackWords == NO_FIELD
        ? instanceSize
        : stackChunkSize(file.bytes.u4(one.base - stackWords));
  }

  private long staticBytes(ObjectLayout assumed) {
    return staticFields().stream()
        .mapToLong(field -> field.type().bytes(assumed.referenceBytes()))
        .sum();
  }

  /** The size of an instance or an array, if the JVM had this layout. */
  long sizeWith(ObjectLayout assumed, int length) {
    return form == Form.INSTANCE
        ? instanceSize(assumed)
        : assumed.ofArray(element.bytes(assumed.referenceBytes()), length);
  }

  private long instanceSize(ObjectLayout assumed) {
    return assumed.aligned(endOfFields(assumed));
  }

  private long endOfFields(ObjectLayout assumed) {
    long start =
        parent == null
            ? assumed.headerBytes()
            : assumed.afterSuperclass(parent.endOfFields(assumed));
    return start + ownBytes(assumed.referenceBytes());
  }
}
