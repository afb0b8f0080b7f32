package dev.linger.hook;

import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of native memory and metaspace. None of them lets anything be thrown at its caller.
 * Once a record is lost they report no more, since in a full heap each try costs full collections.
 */
public final class HookNative {
  // What can be turned off by itself.
  public static final int BLOCKS = 1;
  public static final int ZLIB = 1 << 1;
  public static final int MAPPINGS = 1 << 2;
  public static final int THREADS = 1 << 3;
  public static final int BUFFERS = 1 << 4;

  // The flags of a class's definition, as in MethodHandleNatives.
  private static final int HIDDEN = 2;
  private static final int STRONG = 4;

  static volatile @Nullable HookNativeSink sink;
  private static volatile @Nullable ObjIntConsumer<Class<?>> classes;
  private static volatile @Nullable ObjIntConsumer<Class<?>> weakClasses;
  private static volatile int turnedOff;

  private HookNative() {}

  /**
   * Sets who hears of new classes and the sizes of their files. {@code weak} gets those that can be
   * unloaded before their loader. Only the engine has the control.
   */
  public static void connectClasses(
      Hook.Control control,
      @Nullable ObjIntConsumer<Class<?>> ordinary,
      @Nullable ObjIntConsumer<Class<?>> weak) {
    Objects.requireNonNull(control);
    classes = ordinary;
    weakClasses = weak;
  }

  /** From now on, no more of this is reported as taken. */
  public static synchronized void turnOff(int what) {
    turnedOff |= what;
  }

  public static int turnedOff() {
    return turnedOff;
  }

  public static void classDefined(Class<?> type, int fileSize, int flags) {
    ObjIntConsumer<Class<?>> target = (flags & (HIDDEN | STRONG)) == HIDDEN ? weakClasses : classes;
    if (target != null) {
      try {
        target.accept(type, fileSize);
      } catch (Throwable e) {
        // Out of stack or heap. This class is not counted.
      }
    }
  }

  public static void allocated(long address, long size) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && address != 0 && (turnedOff & BLOCKS) == 0) {
      try {
        target.allocated(address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void described(long address, @Nullable Object owner, int kind) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null) {
      try {
        target.described(address, owner, kind);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void freeing(long address) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && address != 0) {
      try {
        target.freeing(address);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static @Nullable Object reallocating(long address) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && (turnedOff & BLOCKS) == 0) {
      try {
        return target.reallocating(address);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
    return null;
  }

  public static void reallocated(long address, long size, @Nullable Object reservation) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null) {
      try {
        target.reallocated(reservation, address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void zlibOpened(long address, @Nullable Object owner, int kind) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && (turnedOff & ZLIB) == 0) {
      try {
        target.zlibOpened(address, owner, kind);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void mapped(long address, long size) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && (turnedOff & MAPPINGS) == 0) {
      try {
        target.mapped(address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void mappedInto(Object buffer) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null) {
      try {
        target.mappedInto(buffer);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void unmapping(long address, long size) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && address != 0) {
      try {
        target.unmapping(address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void threadStarting(Thread thread) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && (turnedOff & THREADS) == 0) {
      try {
        target.threadStarting(thread);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void threadExiting(Thread thread) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null) {
      try {
        target.threadExiting(thread);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void poolGrowing() {
    HookNativeSink target = sink;
    if (target != null && target.lost == null) {
      try {
        target.poolGrowing();
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void bufferTaken(
      Object buffer, @Nullable Object chunk, int offset, int size, boolean direct) {
    HookNativeSink target = sink;
    if (target != null
        && target.lost == null
        && direct
        && chunk != null
        && (turnedOff & BUFFERS) == 0) {
      try {
        target.bufferTaken(buffer, chunk, offset, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void bufferReturning(Object buffer, @Nullable Object chunk, int offset) {
    HookNativeSink target = sink;
    if (target != null && target.lost == null && chunk != null) {
      try {
        target.bufferReturning(buffer, chunk, offset);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }
}
