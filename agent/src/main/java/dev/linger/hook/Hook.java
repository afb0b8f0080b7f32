package dev.linger.hook;

import java.util.function.BiFunction;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The part of Linger that every class loader sees: the way to the engine, and the hooks for exit
 * and errors.
 */
public final class Hook {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");
  private static @Nullable Control control;
  private static volatile @Nullable HookSink sink;
  private static volatile @Nullable BiFunction<String, Object[], Object> engine;

  private Hook() {}

  /** The engine's hold on the hooks. There is one, and the engine takes it before anything runs. */
  public static final class Control {
    private Control() {}

    public void connect(HookSink lifecycle, BiFunction<String, Object[], Object> commands) {
      sink = lifecycle;
      engine = commands;
    }

    public void connectNative(@Nullable HookNativeSink tracker) {
      HookNative.sink = tracker;
    }

    public HookAllocation.Control allocations() {
      return new HookAllocation.Control();
    }
  }

  public static synchronized Control takeControl() {
    if (control != null) {
      throw new IllegalStateException("Linger is already loaded");
    }
    control = new Control();
    return control;
  }

  /** How the API finds the engine. */
  public static @Nullable BiFunction<String, Object[], Object> engine() {
    return engine;
  }

  /** A thread's identifier. {@code Thread.getId} can be overridden. */
  @ForceInline
  public static long idOf(Thread thread) {
    return UNSAFE.getLong(thread, THREAD_ID);
  }

  static void failed(Throwable failure) {
    HookSink target = sink;
    if (target != null) {
      target.failed(failure);
    }
  }

  /** Passes on an error if it says that memory has run out. */
  public static void thrown(Throwable error) {
    HookSink target = sink;
    try {
      if (target != null && error instanceof OutOfMemoryError exhausted) {
        target.outOfMemory(exhausted);
      }
    } catch (Throwable e) {
      // Nothing may take the place of the application's own error.
    }
  }

  public static void exiting() {
    HookSink target = sink;
    try {
      if (target != null) {
        target.exiting();
      }
    } catch (Throwable e) {
      // Nothing may keep the application's own shutdown hooks from running.
    }
  }
}
