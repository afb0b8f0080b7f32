package dev.linger.agent.chains;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.RootPath;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The roots that only the JVM knows: every thread's local variables, and JNI references. Asking for
 * them stops the application briefly, so they come in portions of a bounded size.
 */
final class JvmRoots {
  private static final int PORTION = 1 << 15;
  private static final int MOST_PLACES = 2048;
  private static final int MOST_REMEMBERED = 512;

  // What the library takes and gives as a thread's group. Real groups count from zero.
  private static final int IGNORED = -1;
  private static final int UNLISTED = -2;
  private static final int JNI_GLOBAL = -3;

  private volatile List<Remembered> remembered = List.of();

  /** A local of a thread whose end may be the JVM's. */
  private record Remembered(
      WeakReference<Thread> thread, String description, WeakReference<Object> value) {}

  /** Threads whose names differ only in numbers. The JVM tells roots apart only by group. */
  private record Group(int index, String description, @Nullable Thread onlyThread) {}

  /** Offers the roots of platform threads, and JNI global references. False if some are missing. */
  boolean offer(RootSink sink) {
    List<Thread> threads = ProfilerThread.liveThreads();
    int[] groupOf = new int[threads.size()];
    Map<String, Group> groups = new LinkedHashMap<>();
    for (int i = 0; i < groupOf.length; i++) {
      Thread thread = threads.get(i);
      groupOf[i] = thread instanceof ProfilerThread ? IGNORED : join(groups, thread).index();
    }
    List<Remembered> locals = new ArrayList<>();
    boolean whole =
        offer(threads.toArray(), groupOf, new ArrayList<>(groups.values()), false, sink, locals);
    remembered = locals;
    return whole;
  }

  /** Offers the locals of virtual threads, also of parked ones. */
  boolean offerVirtual(Object[] threads, RootSink sink) {
    List<Group> all = List.of(new Group(0, RootPath.VIRTUAL_THREAD, null));
    return offer(threads, new int[threads.length], all, true, sink, new ArrayList<>());
  }

  /** What threads that have ended held when the JVM was last asked, as far as it is uncollected. */
  List<LocalProbes.Root> ofEndedThreads() {
    List<LocalProbes.Root> roots = new ArrayList<>();
    for (Remembered local : remembered) {
      Thread thread = local.thread().get();
      Object value = thread == null || !thread.isAlive() ? local.value().get() : null;
      if (value != null) {
        roots.add(new LocalProbes.Root(local.description(), value));
      }
    }
    return roots;
  }

  private static Group join(Map<String, Group> groups, Thread thread) {
    String alike = RootPath.holderName(thread.getName());
    Group known = groups.get(alike);
    Group group =
        known == null
            ? new Group(groups.size(), "thread \"" + thread.getName() + "\"", thread)
            : new Group(known.index(), "thread \"" + alike + "\"", null);
    groups.put(alike, group);
    return group;
  }

  private static boolean offer(
      Object[] threads,
      int[] groupOf,
      List<Group> groups,
      boolean virtual,
      RootSink sink,
      List<Remembered> remembered) {
    Object[] values = new Object[PORTION];
    int[] places = new int[PORTION];
    int[] placeGroups = new int[MOST_PLACES];
    @Nullable String[] placeMethods = new String[MOST_PLACES];
    long[] passed = new long[2];
    int count;
    do {
      Arrays.fill(placeMethods, null);
      count = take(threads, groupOf, virtual, passed, values, places, placeGroups, placeMethods);
      for (int i = 0; i < count; i++) {
        Object value = values[i];
        int index = placeGroups[places[i]];
        boolean more;
        // The finalizer thread has one entry in hand, which leads to all the others.
        if (value == null || value.getClass() == Finalizers.TYPE) {
          more = true;
        } else if (index == JNI_GLOBAL) {
          more =
              sink.accept(RootPath.Kind.JNI, "a JNI global reference to " + nameOf(value), value);
        } else {
          Group group = index == UNLISTED ? new Group(index, "a thread", null) : groups.get(index);
          String description = describe(value, placeMethods[places[i]], group);
          remember(remembered, group.onlyThread(), description, value);
          more = sink.accept(RootPath.Kind.LOCAL, description, value);
        }
        if (!more) {
          return false;
        }
      }
    } while (count == PORTION);
    return count >= 0;
  }

  private static void remember(
      List<Remembered> remembered, @Nullable Thread thread, String description, Object value) {
    if (thread != null && !thread.isDaemon() && remembered.size() < MOST_REMEMBERED) {
      remembered.add(
          new Remembered(new WeakReference<>(thread), description, new WeakReference<>(value)));
    }
  }

  private static String describe(Object value, @Nullable String method, Group group) {
    String where = "";
    if (method != null) {
      // A class's signature and a method's name, as in "Lcom/shop/Cart;add".
      int end = method.lastIndexOf(';');
      int hidden = method.indexOf('.');
      String owner = method.substring(1, hidden < 0 ? end : hidden).replace('/', '.');
      where = " in " + owner + "." + method.substring(end + 1);
    }
    return "local " + nameOf(value) + where + " of " + group.description();
  }

  private static String nameOf(Object value) {
    return Types.nameOf(value.getClass());
  }

  /**
   * Takes one portion of roots in one pause. A place is a method in a group of threads.
   *
   * @param passed how many locals and JNI global references earlier portions have passed
   * @param values receives the objects, of which one that has just died is null
   * @param places receives the place of each value
   * @return how many values there are, or -1 if the JVM refused
   */
  private static native int take(
      Object[] threads,
      int[] groupOf,
      boolean virtual,
      long[] passed,
      Object[] values,
      int[] places,
      int[] placeGroups,
      @Nullable String[] placeMethods);
}
