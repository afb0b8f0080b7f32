package dev.linger.junit;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Makes the JVM collect, and gives cleaners time to free what the garbage owned. */
final class Collector {
  private static final Duration FOR_CLEANERS = Duration.ofMillis(50);

  private Collector() {}

  static void collect() {
    WeakReference<Object> sentinel = new WeakReference<>(new Object());
    System.gc();
    LockSupport.parkNanos(FOR_CLEANERS.toNanos());
    if (!sentinel.refersTo(null)) {
      throw new IllegalStateException(
          "System.gc() collects nothing in this JVM; run the tests without -XX:+DisableExplicitGC");
    }
  }
}
