package dev.linger.agent.chains;

import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.events.RootPath;
import dev.linger.events.Step;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Works out where classes keep their references, for one search. */
final class Layouts {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final Set<String> COLLECTION_PACKAGES =
      Set.of("java.util", "java.util.concurrent", "java.util.concurrent.atomic", "java.lang.ref");
  private static final long NOT_A_FIELD = -1;

  private final ClassCatalog catalog;
  private final ClassLoader system = ClassLoader.getSystemClassLoader();
  private final IdentityHashMap<Class<?>, Layout> layouts = new IdentityHashMap<>();
  private final Predicate<Class<?>> wanted;
  private int edges;

  Layouts(ClassCatalog catalog, Predicate<Class<?>> wanted) {
    this.wanted = wanted;
    this.catalog = catalog;
  }

  /** Whether a loader lives as long as the JVM, so that its classes are roots. */
  boolean isPermanent(@Nullable ClassLoader loader) {
    return loader == null || loader == system || loader == ClassLoader.getPlatformClassLoader();
  }

  static boolean isProfiler(Class<?> type) {
    return (type.getModule() == Layouts.class.getModule() && type.getModule().isNamed())
        || type.getName().startsWith("java.lang.LingerHook");
  }

  Layout of(Class<?> type) {
    Layout layout = layouts.get(type);
    if (layout == null) {
      layout = new Layout(type);
      layout.wanted = wanted.test(type);
      layouts.put(type, layout);
      if (!isProfiler(type)) {
        fill(layout);
      }
    }
    return layout;
  }

  private void fill(Layout layout) {
    Class<?> type = layout.type;
    layout.pinsLoader = !type.isArray() && !isPermanent(type.getClassLoader());
    if (type.isArray() && !type.getComponentType().isPrimitive()) {
      layout.elements = new Edge(edges++, layout, type, "", Step.Role.ELEMENT, NOT_A_FIELD, null);
      layout.shallow = false;
    }
    List<Edge> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != null && !owner.isArray(); owner = owner.getSuperclass()) {
      Step.Role role = isInside(owner) ? Step.Role.INSIDE : Step.Role.FIELD;
      for (String field : fieldsOf(owner)) {
        long offset = field.charAt(0) == ClassCatalog.STATIC ? NOT_A_FIELD : offset(owner, field);
        if (offset == NOT_A_FIELD) {
          continue;
        }
        Edge edge = new Edge(edges++, layout, owner, field.substring(1), role, offset, null);
        if (owner != Reference.class || edge.name().equals("queue") || edge.name().equals("next")) {
          fields.add(edge);
          layout.shallow &= field.charAt(0) == ClassCatalog.PRIMITIVE_ARRAY;
        } else if (edge.name().equals("referent") && SoftReference.class.isAssignableFrom(type)) {
          layout.softly = edge;
        }
      }
    }
    layout.fields = fields.toArray(Layout.NO_EDGES);
  }

  /** A class's static references. HotSpot keeps them in the {@code Class} object. */
  List<Edge> statics(Class<?> type) {
    List<Edge> statics = new ArrayList<>();
    if (!type.isArray() && !isProfiler(type)) {
      for (String field : fieldsOf(type)) {
        long offset = field.charAt(0) == ClassCatalog.STATIC ? offset(type, field) : NOT_A_FIELD;
        if (offset != NOT_A_FIELD && UNSAFE.getReference(type, offset) != null) {
          statics.add(
              new Edge(edges++, null, type, field.substring(1), Step.Role.STATIC, offset, null));
        }
      }
    }
    return statics;
  }

  Edge toClass(Layout layout) {
    return new Edge(edges++, layout, layout.type, "<class>", Step.Role.IMPLICIT, NOT_A_FIELD, null);
  }

  Edge root(RootPath.Kind kind, String description) {
    return new Edge(
        edges++, null, Object.class, description, Step.Role.IMPLICIT, NOT_A_FIELD, kind);
  }

  /** The objects met so far by class name, which adds up the copies of a class in many loaders. */
  Map<String, Long> instancesByName(Set<String> names) {
    Map<String, Long> counts = new HashMap<>();
    layouts.forEach(
        (type, layout) -> {
          if (names.contains(nameOf(type))) {
            counts.merge(nameOf(type), layout.instances, Long::sum);
          }
        });
    return counts;
  }

  /** A class's name, without the address that makes each copy of a hidden one unique. */
  static String nameOf(Class<?> type) {
    String name = type.getTypeName();
    int slash = name.indexOf('/');
    return slash < 0 ? name : name.substring(0, slash);
  }

  private List<String> fieldsOf(Class<?> type) {
    if (type.isHidden()) {
      return capturedFields(type);
    }
    String fields = catalog.fieldsOf(type);
    return fields == null || fields.isEmpty()
        ? List.of()
        : Arrays.asList(fields.substring(0, fields.length() - 1).split("/", -1));
  }

  /**
   * No transformer sees a hidden class. Reflection is safe on a lambda, whose fields' types were
   * loaded when its call site was linked.
   */
  private static List<String> capturedFields(Class<?> type) {
    List<String> fields = new ArrayList<>();
    if (type.isSynthetic() && type.getName().contains("$$Lambda")) {
      for (java.lang.reflect.Field field : type.getDeclaredFields()) {
        if (!field.getType().isPrimitive() && !Modifier.isStatic(field.getModifiers())) {
          fields.add(ClassCatalog.OBJECT + field.getName());
        }
      }
    }
    return fields;
  }

  private static long offset(Class<?> owner, String field) {
    try {
      return UNSAFE.objectFieldOffset(owner, field.substring(1));
    } catch (InternalError e) {
      // An agent that transformed the class after Linger has removed the field.
      return NOT_A_FIELD;
    }
  }

  private static boolean isInside(Class<?> owner) {
    return COLLECTION_PACKAGES.contains(owner.getPackageName())
        || owner == String.class
        || owner == Class.class
        || owner.getName().startsWith("java.lang.ThreadLocal$")
        || Collection.class.isAssignableFrom(owner)
        || Map.class.isAssignableFrom(owner)
        || Map.Entry.class.isAssignableFrom(owner);
  }
}
