package dev.linger.programs.offheap;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;

/**
 * {@code sun.misc.Unsafe} by reflection, since naming it draws a warning that cannot be silenced.
 */
public final class RawMemory {
  private final Object unsafe;
  private final Method allocate;
  private final Method reallocate;
  private final Method free;
  private final Method invokeCleaner;

  public RawMemory() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    unsafe = instance.get(null);
    allocate = type.getMethod("allocateMemory", long.class);
    reallocate = type.getMethod("reallocateMemory", long.class, long.class);
    free = type.getMethod("freeMemory", long.class);
    invokeCleaner = type.getMethod("invokeCleaner", ByteBuffer.class);
  }

  public long allocate(long size) throws ReflectiveOperationException {
    return (Long) allocate.invoke(unsafe, size);
  }

  public long reallocate(long address, long size) throws ReflectiveOperationException {
    return (Long) reallocate.invoke(unsafe, address, size);
  }

  public void free(long address) throws ReflectiveOperationException {
    free.invoke(unsafe, address);
  }

  /** Frees a direct buffer, or unmaps a mapped one, without waiting for a collection. */
  public void free(ByteBuffer buffer) throws ReflectiveOperationException {
    invokeCleaner.invoke(unsafe, buffer);
  }
}
