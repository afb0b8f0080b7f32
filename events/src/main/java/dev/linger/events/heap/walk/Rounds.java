package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.RootNames;
import java.util.List;

/**
 * Walks a heap in rounds of ever weaker roots: classes of the built-in loaders and threads; local
 * variables and JNI references; soft references; and the finalizer's queue. An object belongs to
 * the first round that reaches it. Other classes are reached only from an object or a loader, so a
 * leaked loader's path names what pins it and not its own statics.
 */
public final class Rounds {
  /** Those after the first. */
  public enum Round {
    LOCALS,
    SOFT,
    FINALIZERS
  }

  /** The roots that only a source of objects can list. */
  public interface Roots {
    /** The platform threads. */
    List<?> threads();

    String nameOf(Object thread);

    /** The system class loader and its parents. */
    List<?> loaders();

    /** The classes of the built-in loaders, in the JVM's order. */
    List<?> permanentClasses();

    /** Adds local variables and JNI references to the walk, and finishes them. */
    void walkLocals();

    /** Hears that a round's turn has come, and tells whether it is to be walked. */
    boolean begins(Round round);
  }

  private Rounds() {}

  /**
   * Whether a local or a JNI reference to an object of a class counts. The finalizer thread has one
   * entry of its list in hand, which leads to all the others.
   */
  public static boolean isLocalRoot(String type) {
    return !type.equals(Finalizers.TYPE);
  }

  public static void walk(Heap heap, Roots roots, Walk walk) {
    fromThreadsAndClasses(heap, roots, walk);
    if (roots.begins(Round.LOCALS)) {
      roots.walkLocals();
    }
    if (roots.begins(Round.SOFT)) {
      walk.finishSoft();
    }
    if (roots.begins(Round.FINALIZERS)) {
      Finalizers.offer(heap, walk);
      walk.finishStrong();
    }
  }

  private static void fromThreadsAndClasses(Heap heap, Roots roots, Walk walk) {
    List<?> classes = roots.permanentClasses();
    for (Object thread : roots.threads()) {
      walk.addRoot(RootPath.Kind.THREAD, RootNames.thread(roots.nameOf(thread)), thread);
    }
    for (Object loader : roots.loaders()) {
      String type = heap.describe(heap.classOf(loader)).name();
      walk.addRoot(RootPath.Kind.CLASS_LOADER, "class loader " + type, loader);
    }
    // Of two equally short paths the first wins, and the application's own says more. The JVM lists
    // the newest class first, so going backwards keeps the order from one search to the next.
    for (boolean boot : new boolean[] {false, true}) {
      for (int i = classes.size() - 1; i >= 0 && !walk.isLate(); i--) {
        HeapClass type = heap.describe(classes.get(i));
        if (type.isBoot() == boot) {
          walk.addPermanent(type);
        }
      }
    }
    walk.finishStrong();
  }
}
