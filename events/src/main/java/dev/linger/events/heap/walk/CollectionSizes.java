package dev.linger.events.heap.walk;

import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import java.util.Map;
import java.util.Set;

/** The sizes of the JDK's collections, read without a lock and without running an override. */
public final class CollectionSizes {
  public static final int NONE = HeapClass.NO_FIELD;

  /** Stands for a class whose size takes {@link Heap#computedSize}, but no lock and no walk. */
  private static final int COMPUTED = -1;

  private static final Set<String> WITHOUT_FIELD =
      Set.of(
          "java.util.concurrent.ConcurrentHashMap",
          "java.util.ArrayDeque",
          "java.util.concurrent.ConcurrentSkipListMap",
          "java.util.concurrent.CopyOnWriteArrayList",
          "java.util.concurrent.LinkedBlockingQueue");

  private static final Map<String, String> WITH_FIELD =
      Map.ofEntries(
          Map.entry("java.util.HashMap", "size"),
          Map.entry("java.util.TreeMap", "size"),
          Map.entry("java.util.IdentityHashMap", "size"),
          Map.entry("java.util.WeakHashMap", "size"),
          Map.entry("java.util.Hashtable", "count"),
          Map.entry("java.util.ArrayList", "size"),
          Map.entry("java.util.LinkedList", "size"),
          Map.entry("java.util.PriorityQueue", "size"),
          Map.entry("java.util.Vector", "elementCount"),
          Map.entry("java.util.concurrent.ArrayBlockingQueue", "count"),
          Map.entry("java.util.concurrent.LinkedBlockingDeque", "count"),
          Map.entry("java.util.concurrent.PriorityBlockingQueue", "size"));

  private CollectionSizes() {}

  /** How to read the size of a class's objects, given how that of its superclass is read. */
  static int locate(HeapClass type, int inherited) {
    String field = WITH_FIELD.get(type.name());
    if (field != null) {
      return type.offsetOf(type.name(), field);
    }
    if (WITHOUT_FIELD.contains(type.name())) {
      return COMPUTED;
    }
    return inherited == COMPUTED ? NONE : inherited;
  }

  /** The same for any class. */
  public static int locate(HeapClass type) {
    HeapClass parent = type.parent();
    return locate(type, parent == null ? NONE : locate(parent));
  }

  public static int read(Heap heap, Object collection, int located) {
    return located == COMPUTED ? heap.computedSize(collection) : heap.intValue(collection, located);
  }
}
