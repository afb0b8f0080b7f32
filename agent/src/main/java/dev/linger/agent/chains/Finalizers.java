package dev.linger.agent.chains;

import dev.linger.agent.host.Referents;
import dev.linger.events.RootPath;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's list of objects that have a finalizer, as a root. While the finalizer thread keeps up,
 * those that nothing else holds are garbage. While it does not, they are alive, also those that no
 * collection has queued yet.
 */
final class Finalizers {
  /** The walk leaves its static fields to this class. */
  static final Class<?> TYPE =
      Objects.requireNonNull(Class.forName(Object.class.getModule(), "java.lang.ref.Finalizer"));

  private static final String BACKLOG = "the queue of java.lang.ref.Finalizer";
  private static final String LIST = "the list of java.lang.ref.Finalizer";

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** A collection can queue a burst, and the thread gets this long to work it off. */
  private static final int PATIENCE_MILLIS = 250;

  private static final int POLL_MILLIS = 5;

  private Finalizers() {}

  static void offer(FieldOffsets fields, Deadline deadline, RootSink sink) {
    boolean backlog = hasBacklog(fields, deadline);
    String root = backlog ? BACKLOG : LIST;
    List<FieldOffsets.Field> ofEntry = fields.ofInstances(TYPE);
    Object entry = read(TYPE, fields.ofClass(TYPE), "unfinalized");
    while (entry != null && sink.accept(RootPath.Kind.FINALIZER, root, entry) && backlog) {
      Object waiting = Referents.of((Reference<?>) entry);
      if (waiting != null) {
        sink.accept(RootPath.Kind.FINALIZER, root, waiting);
      }
      // An entry that has just been taken off the list points at itself.
      Object next = read(entry, ofEntry, "next");
      entry = next == entry ? null : next;
    }
  }

  private static boolean hasBacklog(FieldOffsets fields, Deadline deadline) {
    Object queue = read(TYPE, fields.ofClass(TYPE), "queue");
    List<FieldOffsets.Field> ofQueue = fields.ofInstances(ReferenceQueue.class);
    for (int waited = 0; waited < PATIENCE_MILLIS; waited += POLL_MILLIS) {
      if (queue == null || read(queue, ofQueue, "head") == null || deadline.isNear()) {
        return false;
      }
      LockSupport.parkNanos(POLL_MILLIS * 1_000_000L);
    }
    return true;
  }

  private static @Nullable Object read(Object base, List<FieldOffsets.Field> fields, String name) {
    for (FieldOffsets.Field field : fields) {
      if (field.name().equals(name)) {
        return UNSAFE.getReference(base, field.offset());
      }
    }
    return null;
  }
}
