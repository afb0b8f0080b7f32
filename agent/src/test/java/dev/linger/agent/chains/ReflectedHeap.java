package dev.linger.agent.chains;

import dev.linger.agent.chains.fields.FieldOffsets;
import dev.linger.agent.chains.fields.FieldSource;
import dev.linger.agent.chains.objects.Addresses;
import dev.linger.agent.chains.objects.LiveHeap;
import dev.linger.agent.chains.objects.Sizes;
import dev.linger.agent.instrument.ClassCatalog;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;

/**
 * The test's own heap, read by reflection, and the plain traversal that a walk is compared with.
 */
public final class ReflectedHeap {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final ClassValue<List<Field>> INSTANCE_FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers())) {
                fields.add(field);
              }
            }
          }
          return fields;
        }
      };

  record Total(long bytes, long objects) {}

  private ReflectedHeap() {}

  public static LiveHeap access() {
    return new LiveHeap(
        new FieldOffsets(
            new FieldSource() {
              @Override
              public String fieldsOf(Class<?> type) {
                return ReflectedHeap.fieldsOf(type);
              }

              @Override
              public List<String> booleansOf(Class<?> type) {
                return Stream.of(type.getDeclaredFields())
                    .filter(
                        field ->
                            field.getType() == boolean.class
                                && !Modifier.isStatic(field.getModifiers()))
                    .map(Field::getName)
                    .toList();
              }
            }),
        new Sizes(ReflectedHeap::sizeOf),
        Objects.requireNonNull(Addresses.calibrate(ReflectedHeap::sizeOf, false)));
  }

  private static String fieldsOf(Class<?> type) {
    StringBuilder fields = new StringBuilder();
    for (Field field : type.getDeclaredFields()) {
      Class<?> value = field.getType();
      if (!value.isPrimitive()) {
        boolean flat = value.isArray() && value.getComponentType().isPrimitive();
        char ofInstance = flat ? ClassCatalog.PRIMITIVE_ARRAY : ClassCatalog.OBJECT;
        fields.append(Modifier.isStatic(field.getModifiers()) ? ClassCatalog.STATIC : ofInstance);
        fields.append(field.getName()).append('/');
      }
    }
    return fields.toString();
  }

  static long sizeOf(Object object) {
    Class<?> type = object.getClass();
    long end = 12;
    if (type.isArray()) {
      end = 16 + (long) Array.getLength(object) * UNSAFE.arrayIndexScale(type);
    }
    for (Field field : INSTANCE_FIELDS.get(type)) {
      int width = UNSAFE.arrayIndexScale(field.getType().arrayType());
      end = Math.max(end, UNSAFE.objectFieldOffset(field) + width);
    }
    return (end + 7) & -8;
  }

  /** All that is strongly reachable from some roots. */
  static Total traverse(Object... roots) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> waiting = new ArrayDeque<>(List.of(roots));
    long bytes = 0;
    while (!waiting.isEmpty()) {
      Object object = waiting.remove();
      if (!(object instanceof Class<?>) && seen.add(object)) {
        bytes += sizeOf(object);
        children(object).stream().filter(Objects::nonNull).forEach(waiting::add);
      }
    }
    return new Total(bytes, seen.size());
  }

  private static List<Object> children(Object object) {
    List<Object> children = new ArrayList<>();
    if (object instanceof Object[] array) {
      Collections.addAll(children, array);
    }
    for (Field field : INSTANCE_FIELDS.get(object.getClass())) {
      boolean weak =
          field.getDeclaringClass() == Reference.class && !field.getName().equals("queue");
      if (!field.getType().isPrimitive() && !weak) {
        children.add(UNSAFE.getReference(object, UNSAFE.objectFieldOffset(field)));
      }
    }
    return children;
  }
}
