package dev.linger.agent.chains.objects;

import dev.linger.agent.chains.fields.FieldOffsets;
import dev.linger.agent.host.Referents;
import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.MarkSet;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.Map;
import java.util.function.Supplier;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** This JVM's own heap. Each way in which it reads objects was tested before the first search. */
public final class LiveHeap extends Heap {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  public final FieldOffsets fields;
  final Sizes sizes;
  public final Addresses addresses;
  public final Headers headers = new Headers();
  private final ClassLoader system = ClassLoader.getSystemClassLoader();
  private final ClassLoader platform = ClassLoader.getPlatformClassLoader();

  public LiveHeap(FieldOffsets fields, Sizes sizes, Addresses addresses) {
    this.fields = fields;
    this.sizes = sizes;
    this.addresses = addresses;
  }

  /** See {@link HeapClass#isPermanent}. */
  public boolean isPermanent(Class<?> type) {
    return isBuiltIn(type.getClassLoader()) && !mayBePermanent(type);
  }

  /**
   * Whether it is a hidden class that the application has defined in a built-in loader. Nothing
   * tells whether that loader keeps it. The class of a lambda, which is synthetic, is always kept.
   */
  public boolean mayBePermanent(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader != null && isBuiltIn(loader) && type.isHidden() && !type.isSynthetic();
  }

  private boolean isBuiltIn(@Nullable ClassLoader loader) {
    return loader == null || loader == system || loader == platform;
  }

  @Override
  public Object classOf(Object object) {
    return object.getClass();
  }

  @Override
  public HeapClass describe(Object classObject) {
    return new LiveClass((Class<?>) classObject, this);
  }

  @Override
  public @Nullable HeapClass bootClass(String name) {
    Class<?> type = Class.forName(Object.class.getModule(), name);
    return type == null ? null : describe(type);
  }

  @Override
  public @Nullable Object reference(Object object, int offset) {
    return UNSAFE.getReference(object, offset);
  }

  @Override
  public @Nullable Object staticReference(Object classObject, int offset) {
    return UNSAFE.getReference(classObject, offset);
  }

  @Override
  public int intValue(Object object, int offset) {
    return UNSAFE.getInt(object, offset);
  }

  @Override
  public boolean booleanValue(Object object, int offset) {
    return UNSAFE.getBoolean(object, offset);
  }

  @Override
  public int length(Object array) {
    return ((Object[]) array).length;
  }

  @Override
  public @Nullable Object element(Object array, int index) {
    return ((Object[]) array)[index];
  }

  @Override
  public @Nullable Object referent(Object reference) {
    return Referents.of((Reference<?>) reference);
  }

  @Override
  public boolean isCleared(Object reference) {
    return ((Reference<?>) reference).refersTo(null);
  }

  @Override
  public int computedSize(Object collection) {
    try {
      return collection instanceof Map<?, ?> map ? map.size() : ((Collection<?>) collection).size();
    } catch (NullPointerException e) {
      // Its constructor has not finished.
      return 0;
    }
  }

  @Override
  public String text(Object value) {
    return value.toString();
  }

  @Override
  public long address(@Nullable Object object) {
    return addresses.of(object);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean isSame(@Nullable Object one, @Nullable Object other) {
    return one == other;
  }

  @Override
  public Supplier<@Nullable Object> weakly(Object object) {
    WeakReference<Object> reference = new WeakReference<>(object);
    return reference::get;
  }

  @Override
  public MarkSet newMarks(Arena arena) {
    return new Marks(arena, addresses::of, sizes.smallest());
  }
}
