package dev.linger.agent.chains.roots;

import dev.linger.agent.chains.objects.LiveClass;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.events.RootPath;
import dev.linger.events.heap.RootNames;
import dev.linger.events.heap.walk.Rounds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Every thread's local variables and the JNI references, as the JVM listed them in one pause. The C
 * library keeps them as weak references, until this is closed.
 */
final class RootList implements AutoCloseable {
  /** The stacks that have not been listed by then are left out. */
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

  private static final int MOST_PLACES = 2048;

  // What the library takes and gives as a thread's group. Real groups count from zero.
  private static final int IGNORED = -1;
  private static final int UNLISTED = -2;
  private static final int JNI_GLOBAL = -3;
  private static final int VIRTUAL = -4;

  /** Threads whose names differ only in numbers. The JVM tells roots apart only by group. */
  private record Group(int index, String description, @Nullable Thread onlyThread, int threads) {}

  /** How many threads of a group a pause has listed before it ended, and how many there are. */
  record Share(int listed, int threads) {}

  /** Takes the roots, one at a time. */
  interface Visitor {
    /** The thread is the one whose local it is, where that is known. */
    void visit(RootPath.Kind kind, String description, Object value, @Nullable Thread thread);
  }

  private final List<Group> groups;
  private final int virtualThreads;

  // A place is a method in a group of threads.
  private final int[] placeGroups = new int[MOST_PLACES];
  private final @Nullable String[] placeMethods = new String[MOST_PLACES];
  private long address;

  private RootList(List<Group> groups, int virtualThreads) {
    this.virtualThreads = virtualThreads;
    this.groups = groups;
  }

  /** Pauses the application. Empty if the JVM refuses, or could not keep the pause short. */
  static Optional<RootList> take(Object[] virtualThreads) {
    List<Thread> threads = ProfilerThread.liveThreads();
    int[] groupOf = new int[threads.size()];
    Map<String, Group> groups = new LinkedHashMap<>();
    for (int i = 0; i < groupOf.length; i++) {
      Thread thread = threads.get(i);
      groupOf[i] = thread instanceof ProfilerThread ? IGNORED : join(groups, thread).index();
    }
    return take(threads, groupOf, new ArrayList<>(groups.values()), virtualThreads);
  }

  /** The same for the locals of a few platform threads, each of which is told from the others. */
  static Optional<RootList> takeOf(List<Thread> few) {
    List<Thread> threads = ProfilerThread.liveThreads();
    int[] groupOf = new int[threads.size()];
    List<Group> groups = new ArrayList<>();
    Set<Thread> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
    few.forEach(wanted::add);
    for (int i = 0; i < groupOf.length; i++) {
      groupOf[i] = wanted.contains(threads.get(i)) ? groups.size() : IGNORED;
      if (groupOf[i] != IGNORED) {
        groups.add(new Group(groups.size(), RootNames.SOME_THREAD, threads.get(i), 1));
      }
    }
    return take(threads, groupOf, groups, new Object[0]);
  }

  private static Optional<RootList> take(
      List<Thread> threads, int[] groupOf, List<Group> groups, Object[] virtualThreads) {
    RootList list = new RootList(groups, virtualThreads.length);
    list.address =
        take(
            threads.toArray(),
            groupOf,
            virtualThreads,
            LONGEST_PAUSE.toNanos(),
            list.placeGroups,
            list.placeMethods);
    return list.address == 0 ? Optional.empty() : Optional.of(list);
  }

  private static Group join(Map<String, Group> groups, Thread thread) {
    String own = RootNames.thread(thread.getName());
    String alike = RootPath.holderName(own);
    Group known = groups.get(alike);
    Group group =
        known == null
            ? new Group(groups.size(), own, thread, 1)
            : new Group(known.index(), alike, null, known.threads() + 1);
    groups.put(alike, group);
    return group;
  }

  /** Whether the pause ended before all roots were listed. */
  boolean wasCut() {
    return wasCut(address);
  }

  /** Visits those that have not been collected since. It holds none of them while it asks. */
  void visit(Visitor visitor, BooleanSupplier goesOn) {
    for (int i = 0, place; (place = placeOf(address, i)) >= 0 && goesOn.getAsBoolean(); i++) {
      visit(visitor, place, valueOf(address, i));
    }
  }

  private void visit(Visitor visitor, int place, @Nullable Object value) {
    if (value == null) {
      return;
    }
    String type = LiveClass.nameOf(value.getClass());
    if (!Rounds.isLocalRoot(type)) {
      return;
    }
    int index = placeGroups[place];
    if (index == JNI_GLOBAL) {
      visitor.visit(RootPath.Kind.JNI, RootNames.jniGlobal(type), value, null);
      return;
    }
    Group group = group(index);
    String description = RootNames.local(type, readable(placeMethods[place]), group.description());
    visitor.visit(RootPath.Kind.LOCAL, description, value, group.onlyThread());
  }

  private Group group(int index) {
    return switch (index) {
      case UNLISTED, JNI_GLOBAL -> new Group(index, RootNames.SOME_THREAD, null, 0);
      case VIRTUAL -> new Group(index, RootPath.VIRTUAL_THREAD, null, virtualThreads);
      default -> groups.get(index);
    };
  }

  /** By the end of their roots' descriptions, the groups of which some threads were not listed. */
  Map<String, Share> partlyListed() {
    Map<String, Share> shares = new HashMap<>();
    for (int place = 0; place < MOST_PLACES && wasCut(); place++) {
      int listed = threadsIn(address, place);
      if (listed > 0) {
        Group group = group(placeGroups[place]);
        shares.merge(
            " of ".concat(group.description()),
            new Share(listed, group.threads()),
            (a, b) -> a.listed() > b.listed() ? a : b);
      }
    }
    shares.values().removeIf(share -> share.listed() >= share.threads());
    return shares;
  }

  /** Takes a class's signature and a method's name, as in {@code Lcom/shop/Cart;add}. */
  private static String readable(@Nullable String method) {
    if (method == null) {
      return "";
    }
    int end = method.lastIndexOf(';');
    int hidden = method.indexOf('.');
    return method.substring(1, hidden < 0 ? end : hidden).replace('/', '.')
        + "."
        + method.substring(end + 1);
  }

  @Override
  public void close() {
    free(address);
    address = 0;
  }

  /** Gives the address of the list, or 0. The virtual threads are listed from the last one back. */
  private static native long take(
      Object[] threads,
      int[] groupOf,
      Object[] virtualThreads,
      long nanos,
      int[] placeGroups,
      @Nullable String[] placeMethods);

  private static native boolean wasCut(long address);

  private static native int threadsIn(long address, int place);

  /** The place of a root, or -1 after the last. */
  private static native int placeOf(long address, int index);

  private static native @Nullable Object valueOf(long address, int index);

  private static native void free(long address);
}
