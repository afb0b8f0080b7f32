package dev.linger.agent.chains;

import dev.linger.events.Step;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import jdk.internal.misc.Unsafe;

/** Works out the layouts of the classes that one search meets. */
final class Layouts {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final Set<String> COLLECTION_PACKAGES =
      Set.of("java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.lang.ref");

  /** Of a reference's fields, the others are weak or the collector's. */
  private static final Set<String> STRONG_IN_REFERENCE = Set.of("queue", "next");

  private final FieldOffsets fields;
  private final Types types;
  private final Edges edges;
  private final Predicate<Class<?>> wanted;
  private final IdentityHashMap<Class<?>, Layout> layouts = new IdentityHashMap<>();
  private final long objectArrayBase = Sizes.baseOf(Object[].class);

  Layouts(FieldOffsets fields, Types types, Edges edges, Predicate<Class<?>> wanted) {
    this.fields = fields;
    this.types = types;
    this.edges = edges;
    this.wanted = wanted;
  }

  static boolean isProfiler(Class<?> type) {
    Module module = type.getModule();
    return (module == Layouts.class.getModule() && module.isNamed())
        || (module == Object.class.getModule()
            && type.getName().startsWith("java.lang.LingerHook"));
  }

  Layout of(Class<?> type) {
    Layout layout = layouts.get(type);
    return layout == null ? add(type) : layout;
  }

  private Layout add(Class<?> type) {
    Layout layout = new Layout(type, types.add(type));
    layout.wanted = wanted.test(type);
    layout.leadsToClass = !types.isPermanent(type);
    if (isProfiler(type)) {
      layout.kind = Layout.Kind.OWN;
    } else if (type.isArray()) {
      describeArray(layout);
    } else if (type != Object.class) {
      describeInstance(layout, of(type.getSuperclass()));
    }
    layouts.put(type, layout);
    return layout;
  }

  private void describeArray(Layout layout) {
    layout.elementBytes = UNSAFE.arrayIndexScale(layout.type);
    if (layout.type.getComponentType().isPrimitive()) {
      layout.bytes = Sizes.baseOf(layout.type);
    } else {
      layout.bytes = objectArrayBase;
      layout.kind = Layout.Kind.REFERENCE_ARRAY;
      layout.elements = edges.of(layout.id, 0, Step.Role.ELEMENT);
      layout.shallow = false;
    }
  }

  private void describeInstance(Layout layout, Layout parent) {
    Class<?> type = layout.type;
    layout.kind = kindOf(type, parent.kind);
    layout.shallow = parent.shallow && layout.kind == Layout.Kind.PLAIN;
    layout.sizeField = CollectionSizes.locate(type, parent.sizeField);
    layout.isQueue =
        parent.isQueue || Queue.class.isAssignableFrom(type) || type.getName().endsWith("Queue");
    layout.isDirectBuffer = type.getName().equals("java.nio.DirectByteBuffer");
    layout.variesInSize = type == Class.class;
    layout.stackWords = Sizes.stackWordsOffset(type);
    Step.Role role = isInside(type) ? Step.Role.INSIDE : Step.Role.FIELD;
    List<FieldOffsets.Field> own = fields.ofInstances(type);
    int[] pairs = new int[2 * own.size() + parent.fields.length];
    int used = 0;
    for (FieldOffsets.Field field : own) {
      if (type != Reference.class || STRONG_IN_REFERENCE.contains(field.name())) {
        pairs[used++] = field.offset();
        pairs[used++] = edges.of(layout.id, field.offset(), role);
        layout.shallow &= field.isPrimitiveArray();
      }
    }
    System.arraycopy(parent.fields, 0, pairs, used, parent.fields.length);
    layout.fields = used == 0 ? parent.fields : Arrays.copyOf(pairs, used + parent.fields.length);
  }

  private static Layout.Kind kindOf(Class<?> type, Layout.Kind inherited) {
    if (type == Class.class) {
      return Layout.Kind.CLASS;
    }
    if (type == SoftReference.class) {
      return Layout.Kind.SOFT_REFERENCE;
    }
    // Those of java.util are arrays, or are linked both ways.
    if (Queue.class.isAssignableFrom(type)
        && !type.getPackageName().equals("java.util")
        && inherited == Layout.Kind.PLAIN) {
      return Layout.Kind.QUEUE;
    }
    return switch (type.getName()) {
      case "java.lang.ThreadLocal$ThreadLocalMap$Entry" -> Layout.Kind.THREAD_LOCAL_ENTRY;
      case "java.lang.VirtualThread" -> Layout.Kind.VIRTUAL_THREAD;
      default -> inherited;
    };
  }

  /** Whether a class's fields are part of how a collection, a string or a reference works. */
  static boolean isInside(Class<?> owner) {
    return (owner.getClassLoader() == null
            && (COLLECTION_PACKAGES.contains(owner.getPackageName())
                || owner == String.class
                || owner == Class.class
                || owner.getName().startsWith("java.lang.ThreadLocal$")))
        || Collection.class.isAssignableFrom(owner)
        || Map.class.isAssignableFrom(owner)
        || Map.Entry.class.isAssignableFrom(owner);
  }
}
