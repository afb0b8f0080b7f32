package dev.linger.agent.chains;

import dev.linger.events.RootPath;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The objects that wait for their finalizer. While the finalizer thread keeps up, they are garbage
 * like any other. While it does not, they are alive, also those that no collection has queued yet.
 */
final class FinalizerBacklog {
  static final String ROOT = "the queue of java.lang.ref.Finalizer, waiting for finalize()";

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long REFERENT = UNSAFE.objectFieldOffset(Reference.class, "referent");

  /** A collection can queue a burst, and the thread gets this long to work it off. */
  private static final int PATIENCE_MILLIS = 250;

  private static final int POLL_MILLIS = 5;

  private FinalizerBacklog() {}

  static void offer(Fields fields, Deadline deadline, RootSink sink) {
    Class<?> finalizer =
        Objects.requireNonNull(Class.forName(Object.class.getModule(), "java.lang.ref.Finalizer"));
    Object queue = read(finalizer, fields.ofClass(finalizer), "queue");
    List<Fields.Field> ofQueue = fields.ofInstances(ReferenceQueue.class);
    for (int waited = 0; waited < PATIENCE_MILLIS; waited += POLL_MILLIS) {
      if (queue == null || read(queue, ofQueue, "head") == null || deadline.isNear()) {
        return;
      }
      LockSupport.parkNanos(POLL_MILLIS * 1_000_000L);
    }
    List<Fields.Field> ofFinalizer = fields.ofInstances(finalizer);
    Object entry = read(finalizer, fields.ofClass(finalizer), "unfinalized");
    while (entry != null) {
      Object waiting = UNSAFE.getReference(entry, REFERENT);
      if (waiting != null && !sink.accept(RootPath.Kind.FINALIZER, ROOT, waiting)) {
        return;
      }
      // An entry that has just been taken off the list points at itself.
      Object next = read(entry, ofFinalizer, "next");
      entry = next == entry ? null : next;
    }
  }

  private static @Nullable Object read(Object base, List<Fields.Field> fields, String name) {
    for (Fields.Field field : fields) {
      if (field.name().equals(name)) {
        return UNSAFE.getReference(base, field.offset());
      }
    }
    return null;
  }
}
