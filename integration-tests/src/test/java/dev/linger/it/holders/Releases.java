package dev.linger.it.holders;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import dev.linger.programs.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;

/** Dumps while a thread replaces its data, then prints what releasing each holder frees. */
@SuppressWarnings("JdkObsolete")
public final class Releases {
  static final int ENTRIES = 40_000;

  private static Map<Integer, Item> hashed = new ConcurrentHashMap<>();
  private static Map<Integer, Item> ordered = new LinkedHashMap<>();
  private static Map<Integer, Item> sorted = new TreeMap<>();
  private static List<Item> linked = new LinkedList<>();
  private static List<Item> listed = new ArrayList<>(Collections.nCopies(ENTRIES, null));
  private static volatile boolean mutating = true;
  private static long replaced;

  @SuppressWarnings("UnusedVariable") // It keeps the JIT from removing the allocation.
  private static volatile Object garbage;

  @SuppressWarnings("UnusedVariable") // Only the search reads it.
  private record Item(String name, List<Object> parts) {
    static Item of(int number) {
      return new Item("item " + number, List.of(new byte[number % 200], new long[3], number * 1e3));
    }
  }

  private Releases() {}

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < ENTRIES; i++) {
      put(i);
      linked.add(Item.of(i));
    }
    Thread mutator = Workload.daemon(Releases::mutate);
    mutator.start();
    LeakProfiler.dump(Path.of(args[0]));
    mutating = false;
    mutator.join();
    System.out.println("replaced=" + replaced);
    LeakProfiler.stop();
    // The first reading also frees what the agent has just let go of.
    liveHeap();
    long live = liveHeap();
    live = release("hashed", live, () -> hashed = null);
    live = release("ordered", live, () -> ordered = null);
    live = release("sorted", live, () -> sorted = null);
    live = release("linked", live, () -> linked = null);
    release("listed", live, () -> listed = null);
  }

  private static void put(int key) {
    hashed.put(key, Item.of(key));
    ordered.put(key, Item.of(key));
    sorted.put(key, Item.of(key));
    listed.set(key, Item.of(key));
  }

  private static void mutate() {
    SplittableRandom random = new SplittableRandom(1);
    while (mutating) {
      for (int i = 0; i < 10; i++) {
        put(random.nextInt(ENTRIES));
        linked.remove(0);
        linked.add(Item.of(random.nextInt(ENTRIES)));
        replaced++;
        garbage = new byte[10_000];
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static long release(String holder, long before, Runnable release) throws JMException {
    release.run();
    long after = liveHeap();
    System.out.println(holder + "=" + (before - after));
    return after;
  }

  /** The histogram is exact on every collector, where ZGC's own figure counts whole pages. */
  private static long liveHeap() throws JMException {
    // Under ZGC it collects nothing itself, and counts what only weak references lead to.
    System.gc();
    String histogram = Gauges.diagnose("gcClassHistogram", "-parallel=1").strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }
}
