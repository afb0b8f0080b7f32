package dev.linger.agent.chains.objects;

import dev.linger.events.heap.HeapClass;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** A class of this JVM. One is made for every class in each search, so it works things out late. */
public final class LiveClass extends HeapClass {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private final Class<?> type;
  private final LiveHeap heap;
  private @Nullable String name;

  /** An object's size once one has been met, or the size of an array's header. */
  private long bytes;

  private int elementBytes;
  private int stackWords;

  LiveClass(Class<?> type, LiveHeap heap) {
    this.type = type;
    this.heap = heap;
  }

  /** See {@link #name}. */
  public static String nameOf(Class<?> type) {
    String name = type.getTypeName();
    int slash = name.indexOf('/');
    return slash < 0 ? name : name.substring(0, slash);
  }

  @Override
  public Object object() {
    return type;
  }

  @Override
  public String name() {
    if (name == null) {
      name = nameOf(type);
    }
    return name;
  }

  @Override
  public @Nullable HeapClass parent() {
    return type.getSuperclass() == null ? null : new LiveClass(type.getSuperclass(), heap);
  }

  @Override
  public Form form() {
    if (!type.isArray()) {
      return Form.INSTANCE;
    }
    return type.getComponentType().isPrimitive() ? Form.PRIMITIVE_ARRAY : Form.REFERENCE_ARRAY;
  }

  @Override
  public boolean isBoot() {
    return type.getClassLoader() == null;
  }

  @Override
  public boolean isPermanent() {
    return heap.isPermanent(type);
  }

  @Override
  public boolean isProfiler() {
    Module module = type.getModule();
    return (module == LiveClass.class.getModule() && module.isNamed())
        || (module == Object.class.getModule()
            && type.getName().startsWith("java.lang.LingerHook"));
  }

  @Override
  public boolean isCollection() {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  @Override
  public boolean isQueue() {
    return Queue.class.isAssignableFrom(type);
  }

  @Override
  public boolean isMapEntry() {
    return Map.Entry.class.isAssignableFrom(type);
  }

  @Override
  public List<Field> references() {
    return heap.fields.ofInstances(type);
  }

  @Override
  public List<Field> staticReferences() {
    return heap.fields.ofClass(type);
  }

  @Override
  public List<Field> booleans() {
    return heap.fields.booleansOf(type);
  }

  @Override
  protected int offsetOf(String field) {
    try {
      return (int) UNSAFE.objectFieldOffset(type, field);
    } catch (InternalError | IllegalArgumentException e) {
      return NO_FIELD;
    }
  }

  @Override
  public boolean isInstance(Object object) {
    return type.isInstance(object);
  }

  @Override
  public long sizeOf(Object object) {
    if (bytes == 0 || type == Class.class) {
      measure(object);
    }
    if (elementBytes != 0) {
      return heap.sizes.aligned(bytes + (long) Array.getLength(object) * elementBytes);
    }
    // For a piece of stack, compiled code gives the size of its fields alone.
    return stackWords == NO_FIELD ? bytes : stackChunkSize(UNSAFE.getInt(object, stackWords));
  }

  private void measure(Object object) {
    if (type.isArray()) {
      elementBytes = UNSAFE.arrayIndexScale(type);
      bytes = heap.sizes.headerOf(type);
    } else {
      stackWords = stackWordsOffset();
      bytes = heap.sizes.of(object);
    }
  }
}
