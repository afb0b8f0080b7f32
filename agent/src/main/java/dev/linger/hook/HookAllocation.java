package dev.linger.hook;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Array;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;
import org.jspecify.annotations.Nullable;

/**
 * The allocation hook: a switch, then a countdown of bytes.
 *
 * <p>Passing an object to the slow path makes it escape, which costs far more than the countdown.
 * So each hook point tests a call site's target first. The JIT folds that test and recompiles when
 * it changes, so a point that is off costs nothing and its objects can be scalar-replaced again.
 *
 * <p>The countdown charges a nominal size, which needs no lookup. The slow path knows both that and
 * the real size, so estimates stay unbiased.
 */
public final class HookAllocation {
  /** Hook points share this many switches. */
  public static final int POINTS = 1 << 14;

  /** Threads share this many countdowns, without atomics: a lost update loses only a few bytes. */
  public static final int STRIPES = 256;

  /** The longs from one countdown to the next, which keeps them on separate cache lines. */
  public static final int STRIDE = 16;

  private static final int OBJECT = 32;
  private static final int ARRAY_HEADER = 16;

  /** Keeps the slow path's own allocations out. Finite, as a racing thread may write it back. */
  private static final long WHILE_SAMPLING = 1 << 20;

  // Never invoked: the two only have to differ.
  private static final MethodHandle ON = MethodHandles.constant(Object.class, "on");
  private static final MethodHandle OFF = MethodHandles.constant(Object.class, "off");
  private static final MutableCallSite MASTER = new MutableCallSite(OFF);
  @Stable private static final MutableCallSite[] SWITCHES = new MutableCallSite[POINTS];
  private static final long[] COUNTDOWNS = new long[STRIPES * STRIDE];

  private static volatile @Nullable HookAllocationSink sink;

  private HookAllocation() {}

  /** The engine's hold on these hooks, which it gets from {@link Hook.Control}. */
  public static final class Control {
    Control() {}

    public void connect(@Nullable HookAllocationSink source) {
      sink = source;
    }

    public long[] countdowns() {
      return COUNTDOWNS;
    }

    public void sample(boolean on) {
      if ((MASTER.getTarget() == ON) != on) {
        MASTER.setTarget(on ? ON : OFF);
      }
    }

    /** Makes a point's switch, before any code that uses it is loaded. */
    public void prepare(int point) {
      if (SWITCHES[point] == null) {
        MutableCallSite fresh = new MutableCallSite(ON);
        // The JIT takes the first value that it sees for good, so a slot is written only once.
        synchronized (SWITCHES) {
          if (SWITCHES[point] == null) {
            SWITCHES[point] = fresh;
          }
        }
      }
    }

    public void flip(int point, boolean on) {
      SWITCHES[point].setTarget(on ? ON : OFF);
    }
  }

  @ForceInline
  private static boolean isOn(int point) {
    return MASTER.getTarget() == ON && SWITCHES[point].getTarget() == ON;
  }

  @ForceInline
  public static void object(Object object, int point) {
    if (isOn(point)) {
      count(object, OBJECT, point);
    }
  }

  /** An object that a method handle made. Lambdas come this way too, but count at their callers. */
  @ForceInline
  public static void constructed(Object object, int point) {
    if (isOn(point) && !object.getClass().isSynthetic()) {
      count(object, OBJECT, point);
    }
  }

  @ForceInline
  public static void array(Object[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 4L * array.length, point);
    }
  }

  @ForceInline
  public static void array(byte[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + (long) array.length, point);
    }
  }

  @ForceInline
  public static void array(boolean[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + (long) array.length, point);
    }
  }

  @ForceInline
  public static void array(char[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 2L * array.length, point);
    }
  }

  @ForceInline
  public static void array(short[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 2L * array.length, point);
    }
  }

  @ForceInline
  public static void array(int[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 4L * array.length, point);
    }
  }

  @ForceInline
  public static void array(float[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 4L * array.length, point);
    }
  }

  @ForceInline
  public static void array(long[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 8L * array.length, point);
    }
  }

  @ForceInline
  public static void array(double[] array, int point) {
    if (isOn(point)) {
      count(array, ARRAY_HEADER + 8L * array.length, point);
    }
  }

  /** An object or an array, where the bytecode does not say which. */
  @ForceInline
  public static void any(Object object, int point) {
    if (isOn(point)) {
      countAny(object, point);
    }
  }

  /** A new array and the new arrays inside it. */
  @ForceInline
  public static void nested(Object array, int point) {
    if (isOn(point)) {
      countNested(array, point);
    }
  }

  private static void countAny(@Nullable Object object, int point) {
    if (object instanceof byte[] bytes) {
      count(object, ARRAY_HEADER + (long) bytes.length, point);
    } else if (object instanceof Object[] objects) {
      count(object, ARRAY_HEADER + 4L * objects.length, point);
    } else if (object != null) {
      count(
          object,
          object.getClass().isArray() ? ARRAY_HEADER + 4L * Array.getLength(object) : OBJECT,
          point);
    }
  }

  private static void countNested(Object array, int point) {
    countAny(array, point);
    if (array instanceof Object[] rows) {
      for (int i = 0; i < rows.length && rows[i] != null; i++) {
        countNested(rows[i], point);
      }
    }
  }

  private static void count(Object object, long nominal, int point) {
    int stripe = ((int) Hook.idOf(Thread.currentThread()) & (STRIPES - 1)) * STRIDE;
    if ((COUNTDOWNS[stripe] -= nominal) < 0) {
      expired(object, nominal, point, stripe);
    }
  }

  @DontInline
  private static void expired(Object object, long nominal, int point, int stripe) {
    COUNTDOWNS[stripe] = WHILE_SAMPLING;
    HookAllocationSink target = sink;
    if (target != null) {
      try {
        COUNTDOWNS[stripe] = target.expired(object, nominal, point, stripe);
      } catch (VirtualMachineError e) {
        // Out of stack or heap. The application decides what that means; this sample is lost.
      } catch (RuntimeException | LinkageError e) {
        Hook.failed(e);
      }
    }
  }
}
