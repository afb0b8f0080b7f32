package dev.linger.events.heap.walk;

import dev.linger.events.Step;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Works out the layouts of the classes that one search meets. */
public final class Layouts {
  public static final String CLASS = "java.lang.Class";
  static final String ENUM = "java.lang.Enum";
  static final String REFERENCE = "java.lang.ref.Reference";

  private static final Set<String> COLLECTION_PACKAGES =
      Set.of("java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.lang.ref");

  /** Of a reference's fields, the others are weak or the collector's. */
  private static final Set<String> STRONG_IN_REFERENCE = Set.of("queue", "next");

  /** These classes are final, so printing one runs none of the application's code. */
  private static final Set<String> KEYS =
      Set.of("java.lang.String", "java.lang.Long", "java.lang.Integer", "java.util.UUID");

  private final Heap heap;
  private final Types types;
  private final Edges edges;
  private final IdentityHashMap<Object, Layout> layouts = new IdentityHashMap<>();

  Layouts(Heap heap, Types types, Edges edges) {
    this.heap = heap;
    this.types = types;
    this.edges = edges;
  }

  Layout of(Object classObject) {
    Layout layout = layouts.get(classObject);
    return layout == null ? add(heap.describe(classObject)) : layout;
  }

  /** Whether the objects of the class with a number are queues, of the JDK's kind or by name. */
  public boolean isQueue(int type) {
    return of(types.get(type).object()).isQueue;
  }

  private Layout add(HeapClass type) {
    Layout layout = new Layout(type, types.add(type));
    layout.leadsToClass = !type.isPermanent();
    HeapClass parent = type.parent();
    if (type.isProfiler()) {
      layout.kind = Layout.Kind.OWN;
    } else if (type.form() == HeapClass.Form.REFERENCE_ARRAY) {
      layout.kind = Layout.Kind.REFERENCE_ARRAY;
      layout.elements = edges.of(layout.id, 0, Step.Role.ELEMENT);
      layout.shallow = false;
    } else if (type.form() == HeapClass.Form.INSTANCE && parent != null) {
      describeInstance(layout, of(parent.object()));
    }
    layout.flags = type.form() == HeapClass.Form.INSTANCE ? null : new int[0];
    layouts.put(type.object(), layout);
    return layout;
  }

  private void describeInstance(Layout layout, Layout parent) {
    HeapClass type = layout.type;
    layout.kind = kindOf(type, parent.kind);
    layout.shallow = parent.shallow && layout.kind == Layout.Kind.PLAIN;
    layout.sizeField = CollectionSizes.locate(type, parent.sizeField);
    layout.isQueue = parent.isQueue || type.isQueue() || type.name().endsWith("Queue");
    layout.isDirectBuffer = type.is("java.nio.DirectByteBuffer");
    layout.isKey = type.isBoot() && KEYS.contains(type.name());
    describeValue(layout, parent);
    Step.Role role = isInside(type) ? Step.Role.INSIDE : Step.Role.FIELD;
    List<HeapClass.Field> own = type.references();
    int[] pairs = new int[2 * own.size() + parent.fields.length];
    int used = 0;
    for (HeapClass.Field field : own) {
      if (!type.is(REFERENCE) || STRONG_IN_REFERENCE.contains(field.name())) {
        pairs[used++] = field.offset();
        pairs[used++] = edges.of(layout.id, field.offset(), role);
        layout.shallow &= field.isPrimitiveArray();
      }
    }
    System.arraycopy(parent.fields, 0, pairs, used, parent.fields.length);
    layout.fields = used == 0 ? parent.fields : Arrays.copyOf(pairs, used + parent.fields.length);
  }

  private static void describeValue(Layout layout, Layout parent) {
    HeapClass type = layout.type;
    Layout.Value own =
        switch (type.isBoot() ? type.name() : "") {
          case ENUM -> Layout.Value.ENUM;
          case "java.lang.Boolean" -> Layout.Value.BOOLEAN;
          case "java.util.concurrent.atomic.AtomicBoolean" -> Layout.Value.ATOMIC_BOOLEAN;
          case "java.util.concurrent.atomic.AtomicReference" -> Layout.Value.ATOMIC_REFERENCE;
          default -> Layout.Value.NONE;
        };
    layout.valueOffset =
        own == Layout.Value.NONE
            ? parent.valueOffset
            : type.offsetOf(type.name(), own == Layout.Value.ENUM ? "ordinal" : "value");
    if (layout.valueOffset != HeapClass.NO_FIELD) {
      layout.value = own == Layout.Value.NONE ? parent.value : own;
      layout.valueType = parent.type.is(ENUM) ? layout.id : parent.valueType;
    }
  }

  private static Layout.Kind kindOf(HeapClass type, Layout.Kind inherited) {
    // The other queues of java.util are arrays.
    boolean linked =
        type.packageName().equals("java.util") ? type.is("java.util.LinkedList") : type.isQueue();
    if (linked && inherited == Layout.Kind.PLAIN) {
      return Layout.Kind.QUEUE;
    }
    return switch (type.isBoot() ? type.name() : "") {
      case CLASS -> Layout.Kind.CLASS;
      case "java.lang.ref.SoftReference" -> Layout.Kind.SOFT_REFERENCE;
      case "java.lang.ThreadLocal$ThreadLocalMap$Entry" -> Layout.Kind.THREAD_LOCAL_ENTRY;
      case "java.lang.VirtualThread" -> Layout.Kind.VIRTUAL_THREAD;
      default -> inherited;
    };
  }

  /** Whether a class's fields are part of how a collection, a string or a reference works. */
  public static boolean isInside(HeapClass owner) {
    return (owner.isBoot()
            && (COLLECTION_PACKAGES.contains(owner.packageName())
                || owner.is("java.lang.String")
                || owner.is(CLASS)
                || owner.name().startsWith("java.lang.ThreadLocal$")))
        || owner.isCollection()
        || owner.isMapEntry();
  }
}
