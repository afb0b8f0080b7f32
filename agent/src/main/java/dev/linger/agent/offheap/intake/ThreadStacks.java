package dev.linger.agent.offheap.intake;

import dev.linger.hook.Hook;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Java cannot learn where a thread's stack is, so each gets a place in an address space of its own.
 */
public final class ThreadStacks {
  public static final long LARGEST = 1L << 30;

  /** Stands for the JVM's default size, which the worker fills in. */
  public static final long DEFAULT = 1;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final @Nullable Class<?> HOLDER =
      Class.forName(Thread.class.getModule(), "java.lang.Thread$FieldHolder");
  private static final long HOLDER_OFFSET =
      HOLDER == null ? 0 : UNSAFE.objectFieldOffset(Thread.class, "holder");
  private static final long SIZE_OFFSET =
      UNSAFE.objectFieldOffset(HOLDER == null ? Thread.class : HOLDER, "stackSize");

  private ThreadStacks() {}

  static long addressOf(Thread thread) {
    return (Hook.idOf(thread) & 0xFFFF_FFFFL) * LARGEST;
  }

  static long sizeOf(Thread thread) {
    Object fields = HOLDER == null ? thread : UNSAFE.getReference(thread, HOLDER_OFFSET);
    long size = fields == null ? 0 : UNSAFE.getLong(fields, SIZE_OFFSET);
    return size <= 0 ? DEFAULT : Math.min(LARGEST, size);
  }
}
