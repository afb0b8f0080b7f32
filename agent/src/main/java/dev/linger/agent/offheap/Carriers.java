package dev.linger.agent.offheap;

import java.lang.reflect.Field;
import java.util.Optional;
import jdk.internal.misc.Unsafe;

/**
 * Finds the virtual thread that a platform thread carries, by way of its continuation and that
 * one's task. JVMTI has a function for this, but it stops all virtual threads from switching.
 */
record Carriers(long continuation, long task, Class<?> taskClass, long virtualThread) {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  /** Empty on a JDK that has no virtual threads, or runs them in another way. */
  static Optional<Carriers> ofThisJdk() {
    Module base = Object.class.getModule();
    Class<?> continuation = Class.forName(base, "jdk.internal.vm.Continuation");
    Class<?> task = Class.forName(base, "java.lang.VirtualThread$VThreadContinuation$1");
    if (continuation != null && task != null) {
      for (Field field : task.getDeclaredFields()) {
        if (Thread.class.isAssignableFrom(field.getType())) {
          return Optional.of(
              new Carriers(
                  UNSAFE.objectFieldOffset(Thread.class, "cont"),
                  UNSAFE.objectFieldOffset(continuation, "target"),
                  task,
                  UNSAFE.objectFieldOffset(field)));
        }
      }
    }
    return Optional.empty();
  }

  /** The virtual thread that it carries just now, or else that thread itself. */
  Thread runningOn(Thread platform) {
    Object mounted = UNSAFE.getReferenceVolatile(platform, continuation);
    Object running = mounted == null ? null : UNSAFE.getReference(mounted, task);
    return taskClass.isInstance(running)
            && UNSAFE.getReference(running, virtualThread) instanceof Thread virtual
        ? virtual
        : platform;
  }
}
