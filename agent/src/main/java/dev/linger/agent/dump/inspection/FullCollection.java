package dev.linger.agent.dump.inspection;

import static dev.linger.agent.host.PlatformBeans.isSet;

import dev.linger.agent.host.PlatformBeans;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;

/**
 * Asks for a collection of the whole heap, and tells whether there was one. JDK 17 drops the
 * request while a thread is in a JNI critical region, and collects the young generation instead.
 */
final class FullCollection {
  private static final int TRIES = 3;

  /** Gives the cleaners of what was just collected time to free their native memory. */
  private static final long CLEANER_NANOS = 20_000_000;

  private FullCollection() {}

  static boolean run() {
    if (isSet("DisableExplicitGC")) {
      return false;
    }
    for (int i = 0; i < TRIES; i++) {
      long before = wholeHeapCollections();
      WeakReference<Object> sentinel = new WeakReference<>(new Object());
      System.gc();
      // G1 counts no concurrent cycle, but it waits until one has run.
      boolean ran =
          wholeHeapCollections() > before
              || (isSet("UseG1GC") && isSet("ExplicitGCInvokesConcurrent"));
      LockSupport.parkNanos(CLEANER_NANOS);
      if (ran && sentinel.refersTo(null)) {
        return true;
      }
    }
    return false;
  }

  private static long wholeHeapCollections() {
    long count = 0;
    for (GarbageCollectorMXBean collector : PlatformBeans.collectors()) {
      if (!collector.getName().matches(".*(Young|Scavenge|Copy|Minor|Concurrent).*")) {
        count += collector.getCollectionCount();
      }
    }
    return count;
  }
}
