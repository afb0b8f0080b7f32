package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's list of objects that have a finalizer, as a root. While the finalizer thread keeps up,
 * those that nothing else holds are garbage. While it does not, they are alive, also those that no
 * collection has queued yet.
 */
final class Finalizers {
  /** The walk leaves its static fields to this class. */
  static final String TYPE = "java.lang.ref.Finalizer";

  private static final String BACKLOG = "the queue of java.lang.ref.Finalizer";
  private static final String LIST = "the list of java.lang.ref.Finalizer";

  /** A collection can queue a burst, and the thread gets this long to work it off. */
  private static final int PATIENCE_MILLIS = 250;

  private static final int POLL_MILLIS = 5;

  private Finalizers() {}

  static void offer(Heap heap, Walk walk) {
    HeapClass type = heap.bootClass(TYPE);
    if (type == null) {
      return;
    }
    boolean backlog = hasBacklog(heap, type, walk.deadline());
    String root = backlog ? BACKLOG : LIST;
    int next = type.offsetOf(TYPE, "next");
    Object entry = staticField(heap, type, "unfinalized");
    Object earlier = entry;
    for (long count = 1;
        entry != null
            && walk.addRoot(RootPath.Kind.FINALIZER, root, entry)
            && backlog
            && next != HeapClass.NO_FIELD;
        count++) {
      Object waiting = heap.referent(entry);
      if (waiting != null) {
        walk.addRoot(RootPath.Kind.FINALIZER, root, waiting);
      }
      // An entry that has just been taken off the list points at itself, and a damaged dump can
      // have any cycle.
      earlier = Long.bitCount(count) == 1 ? entry : earlier;
      Object following = heap.reference(entry, next);
      entry = heap.isSame(following, entry) || heap.isSame(following, earlier) ? null : following;
    }
  }

  private static boolean hasBacklog(Heap heap, HeapClass type, Deadline deadline) {
    Object queue = staticField(heap, type, "queue");
    int head =
        queue == null
            ? HeapClass.NO_FIELD
            : heap.describe(heap.classOf(queue)).offsetOf("java.lang.ref.ReferenceQueue", "head");
    for (int waited = 0; waited < PATIENCE_MILLIS; waited += POLL_MILLIS) {
      if (queue == null
          || head == HeapClass.NO_FIELD
          || heap.reference(queue, head) == null
          || deadline.isNear()) {
        return false;
      }
      LockSupport.parkNanos(POLL_MILLIS * 1_000_000L);
    }
    return true;
  }

  private static @Nullable Object staticField(Heap heap, HeapClass type, String name) {
    for (HeapClass.Field field : type.staticReferences()) {
      if (field.name().equals(name)) {
        return heap.staticReference(type.object(), field.offset());
      }
    }
    return null;
  }
}
