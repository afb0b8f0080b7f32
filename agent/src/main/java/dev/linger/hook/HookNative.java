package dev.linger.hook;

import org.jspecify.annotations.Nullable;

/** The hooks of native memory. None of them lets anything be thrown at its caller. */
public final class HookNative {
  static volatile @Nullable HookNativeSink sink;

  private HookNative() {}

  public static void allocated(long address, long size) {
    HookNativeSink target = sink;
    if (target != null && address != 0) {
      try {
        target.allocated(address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void described(long address, @Nullable Object owner, int kind) {
    HookNativeSink target = sink;
    if (target != null) {
      try {
        target.described(address, owner, kind);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void freeing(long address) {
    HookNativeSink target = sink;
    if (target != null && address != 0) {
      try {
        target.freeing(address);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static @Nullable Object reallocating(long address) {
    HookNativeSink target = sink;
    if (target != null) {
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
    if (target != null) {
      try {
        target.reallocated(reservation, address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void zlibOpened(long address, @Nullable Object owner, int kind) {
    HookNativeSink target = sink;
    if (target != null) {
      try {
        target.zlibOpened(address, owner, kind);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void mapped(long address, long size) {
    HookNativeSink target = sink;
    if (target != null) {
      try {
        target.mapped(address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void mappedInto(Object buffer) {
    HookNativeSink target = sink;
    if (target != null) {
      try {
        target.mappedInto(buffer);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void unmapping(long address, long size) {
    HookNativeSink target = sink;
    if (target != null && address != 0) {
      try {
        target.unmapping(address, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void threadStarting(Thread thread) {
    HookNativeSink target = sink;
    if (target != null) {
      try {
        target.threadStarting(thread);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void threadExiting(Thread thread) {
    HookNativeSink target = sink;
    if (target != null) {
      try {
        target.threadExiting(thread);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void poolGrowing() {
    HookNativeSink target = sink;
    if (target != null) {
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
    if (target != null && direct && chunk != null) {
      try {
        target.bufferTaken(buffer, chunk, offset, size);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }

  public static void bufferReturning(Object buffer, @Nullable Object chunk, int offset) {
    HookNativeSink target = sink;
    if (target != null && chunk != null) {
      try {
        target.bufferReturning(buffer, chunk, offset);
      } catch (Throwable e) {
        target.lost = e;
      }
    }
  }
}
