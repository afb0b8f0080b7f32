package dev.linger.agent.chains;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.misc.Unsafe;

/** The sizes of the JDK's collections, read without a lock and without running an override. */
final class CollectionSizes {
  static final int NONE = 0;

  /** Stands for a class whose own {@code size} method takes no lock and walks nothing. */
  private static final int METHOD = -1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final Set<String> WITH_METHOD =
      Set.of(
          ConcurrentHashMap.class.getName(),
          ArrayDeque.class.getName(),
          "java.util.concurrent.ConcurrentSkipListMap",
          "java.util.concurrent.CopyOnWriteArrayList",
          "java.util.concurrent.LinkedBlockingQueue");
  private static final Map<String, String> WITH_FIELD =
      Map.ofEntries(
          Map.entry("java.util.HashMap", "size"),
          Map.entry(TreeMap.class.getName(), "size"),
          Map.entry(IdentityHashMap.class.getName(), "size"),
          Map.entry(WeakHashMap.class.getName(), "size"),
          Map.entry(Hashtable.class.getName(), "count"),
          Map.entry(ArrayList.class.getName(), "size"),
          Map.entry(LinkedList.class.getName(), "size"),
          Map.entry(PriorityQueue.class.getName(), "size"),
          Map.entry(Vector.class.getName(), "elementCount"),
          Map.entry("java.util.concurrent.ArrayBlockingQueue", "count"),
          Map.entry("java.util.concurrent.LinkedBlockingDeque", "count"),
          Map.entry("java.util.concurrent.PriorityBlockingQueue", "size"));

  private CollectionSizes() {}

  /** How to read the size of a class's objects, given how that of its superclass is read. */
  static int locate(Class<?> type, int inherited) {
    String field = WITH_FIELD.get(type.getName());
    if (field != null) {
      try {
        return (int) UNSAFE.objectFieldOffset(type, field);
      } catch (InternalError e) {
        return NONE;
      }
    }
    if (WITH_METHOD.contains(type.getName())) {
      return METHOD;
    }
    return inherited == METHOD ? NONE : inherited;
  }

  /** The same for any class. */
  static int locate(Class<?> type) {
    return locate(type, type.getSuperclass() == null ? NONE : locate(type.getSuperclass()));
  }

  static int read(Object collection, int located) {
    if (located != METHOD) {
      return UNSAFE.getInt(collection, located);
    }
    try {
      return collection instanceof Map<?, ?> map ? map.size() : ((Collection<?>) collection).size();
    } catch (NullPointerException e) {
      // Its constructor has not finished.
      return 0;
    }
  }
}
