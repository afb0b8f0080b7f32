package dev.linger.agent.sampling;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.hook.Hook;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Lets a thread look at its own local variables, through the JDK's internal {@code LiveStackFrame}.
 * A thread that asks for a search does so. Where the JVM cannot be asked for all threads' locals,
 * the slow path of the hooks also does now and then, and leaves weak references behind.
 */
public final class LocalProbes {
  private static final int SLOTS = 512;
  private static final int MOST_LOCALS = 128;
  private static final int MOST_LOCALS_ON_REQUEST = 2048;

  /** A frame costs tens of microseconds, so only the innermost of a deeper stack are seen. */
  private static final int MOST_FRAMES = 256;

  private static final long SHORTEST_GAP = 300;
  private static final long LONGEST_GAP = 10_000;

  /** A probe takes about half a millisecond, so all threads together get a few a second. */
  private static final long MILLIS_PER_PROBE = 100;

  private static final long BURST = 64;
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private final AtomicReferenceArray<@Nullable Probe> probes = new AtomicReferenceArray<>(SLOTS);
  private final long[] dueAt = new long[SLOTS];
  private long spentUntil = Long.MIN_VALUE;
  private volatile @Nullable Walker walker;

  private record Local(String method, WeakReference<Object> value) {}

  private record Probe(
      WeakReference<Thread> thread, long time, List<Local> locals, List<Local> earlier) {}

  /** An object that a running method held, and a description of where. */
  public record Root(String description, Object value) {}

  /** Loads what a probe needs, and lets those of the slow path begin. */
  public void enable() throws ReflectiveOperationException {
    Walker warmed = new Walker();
    // Reflection inside the JDK's walker generates a class once it has been called often enough.
    for (int i = 0; i < 24; i++) {
      probe(warmed, 0, 0);
    }
    probes.set(0, null);
    walker = warmed;
  }

  void probeIfDue(long now) {
    int slot = slot();
    Walker current = walker;
    if (now >= dueAt[slot] && now >= spentUntil && current != null) {
      dueAt[slot] = now + Math.min(LONGEST_GAP, Math.max(SHORTEST_GAP, now / 16));
      spentUntil = Math.max(spentUntil, now - BURST * MILLIS_PER_PROBE) + MILLIS_PER_PROBE;
      probe(current, slot, now);
    }
  }

  /** What the current thread holds now. Empty on a JDK that does not show it. */
  public List<Root> ofCurrentThread() {
    List<Root> roots = new ArrayList<>();
    try {
      Walker current = walker;
      current = current == null ? new Walker() : current;
      add(roots, Thread.currentThread(), current.locals(MOST_LOCALS_ON_REQUEST));
    } catch (ReflectiveOperationException e) {
      return List.of();
    }
    return roots;
  }

  /** Virtual threads come by the million, so they get their own half of the table. */
  private static int slot() {
    Thread thread = Thread.currentThread();
    int half = thread.getClass().getName().equals("java.lang.VirtualThread") ? SLOTS / 2 : 0;
    return half + (int) (Hook.idOf(thread) & (SLOTS / 2 - 1));
  }

  private void probe(Walker with, int slot, long now) {
    Thread thread = Thread.currentThread();
    Probe last = probes.get(slot);
    List<Local> earlier =
        last != null && last.thread().refersTo(thread) ? last.locals() : List.of();
    probes.set(
        slot, new Probe(new WeakReference<>(thread), now, with.locals(MOST_LOCALS), earlier));
  }

  /** What methods that are still running held when they were probed. */
  public List<Root> roots() {
    List<Root> roots = new ArrayList<>();
    forEachProbe(
        (thread, probe) -> {
          Set<String> running = new HashSet<>();
          for (StackTraceElement frame : thread.getStackTrace()) {
            running.add(frame.getClassName() + "." + frame.getMethodName());
          }
          List<Local> locals = new ArrayList<>(probe.locals());
          locals.removeIf(local -> !running.contains(local.method()));
          add(roots, thread, locals);
        });
    return roots;
  }

  /**
   * The last locals of the threads whose end is the JVM's, as far as they are still uncollected.
   */
  public List<Root> lastRoots(long now) {
    List<Root> roots = new ArrayList<>();
    forEachProbe(
        (thread, probe) -> {
          if (!thread.isAlive() && !thread.isDaemon() && probe.time() >= now * 3 / 4) {
            add(roots, thread, probe.locals());
            add(roots, thread, probe.earlier());
          }
        });
    return roots;
  }

  private void forEachProbe(BiConsumer<Thread, Probe> action) {
    for (int slot = 0; slot < SLOTS; slot++) {
      Probe probe = probes.get(slot);
      Thread thread = probe == null ? null : probe.thread().get();
      if (probe != null && thread != null) {
        action.accept(thread, probe);
      }
    }
  }

  private static void add(List<Root> roots, Thread thread, List<Local> locals) {
    for (Local local : locals) {
      Object value = local.value().get();
      if (value != null) {
        String where = " in " + local.method() + " of thread \"" + thread.getName() + "\"";
        roots.add(new Root("local " + value.getClass().getTypeName() + where, value));
      }
    }
  }

  private static final class Walker {
    private final StackWalker walker;
    private final long localsOffset;
    private final Class<?> primitive = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot");

    Walker() throws ReflectiveOperationException {
      Method factory =
          Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker", Set.class);
      factory.setAccessible(true);
      walker =
          (StackWalker) factory.invoke(null, EnumSet.of(StackWalker.Option.RETAIN_CLASS_REFERENCE));
      localsOffset =
          UNSAFE.objectFieldOffset(
              Class.forName("java.lang.LiveStackFrameInfo").getDeclaredField("locals"));
    }

    /** Outermost first: those live longest. */
    List<Local> locals(int most) {
      Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
      List<StackWalker.StackFrame> frames = walker.walk(Walker::innermost);
      List<Local> locals = new ArrayList<>();
      for (int i = frames.size() - 1; i >= 0 && locals.size() < most; i--) {
        StackWalker.StackFrame frame = frames.get(i);
        if (isProfiler(frame.getDeclaringClass())) {
          break;
        }
        String method = null;
        for (Object value : (Object[]) UNSAFE.getReference(frame, localsOffset)) {
          if (value != null && !primitive.isInstance(value) && seen.add(value)) {
            method =
                method == null
                    ? (frame.getClassName() + "." + frame.getMethodName()).intern()
                    : method;
            locals.add(new Local(method, new WeakReference<>(value)));
          }
        }
      }
      return locals;
    }

    private static List<StackWalker.StackFrame> innermost(Stream<StackWalker.StackFrame> stack) {
      List<StackWalker.StackFrame> frames = new ArrayList<>();
      Iterator<StackWalker.StackFrame> each = stack.iterator();
      while (frames.size() < MOST_FRAMES && each.hasNext()) {
        frames.add(each.next());
      }
      return frames;
    }

    private static boolean isProfiler(Class<?> type) {
      return type.getName().startsWith("java.lang.LingerHook")
          || (type.getModule() == Walker.class.getModule() && !ProfilerThread.isCurrent());
    }
  }
}
