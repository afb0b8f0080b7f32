package dev.linger.it.accuracy;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import dev.linger.programs.Workload;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.management.JMException;

/**
 * Retains none, a tenth and all of what each way allocates, once C2 has compiled it, and prints the
 * retained bytes as the JVM counts them. Takes {@code platform} or {@code virtual} for its threads.
 */
final class Retention {
  private static final int ROUNDS = 1_000;
  private static final int KEPT_PER_ROUND = 4_096;

  private static final Queue<Object[]> KEPT = new ConcurrentLinkedQueue<>();
  private static final Object[] SINK = new Object[1];

  private Retention() {}

  public static void main(String[] args) throws Exception {
    LeakProfiler.start();
    while (!isCompiledByC2()) {
      warmUp();
    }
    Map<Callable<Object>, Integer> counts = new LinkedHashMap<>();
    for (Map.Entry<String, Callable<Object>> way : Ways.ALL.entrySet()) {
      long size = sizeOf(way.getValue());
      int count = (int) (KEPT_PER_ROUND / size);
      counts.put(way.getValue(), count);
      System.out.println(way.getKey() + "=" + size * count * ROUNDS);
    }
    Callable<Object> round =
        () -> {
          for (Map.Entry<Callable<Object>, Integer> way : counts.entrySet()) {
            keepNone(way.getKey(), way.getValue());
            keepTenth(way.getKey(), newSlots(way.getValue()));
            keepAll(way.getKey(), newSlots(way.getValue()));
          }
          return null;
        };
    ExecutorService threads =
        args[0].equals("virtual")
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newFixedThreadPool(32, Workload::daemon);
    long collectionsBefore = collections();
    // A buffer that overflows thins its samples, which keeps the estimates unbiased but makes them
    // too noisy to judge each way by itself. So it waits for a safepoint, which empties them all.
    for (int i = 0; i < ROUNDS; i += 2) {
      for (Future<Object> done : threads.invokeAll(List.of(round, round))) {
        done.get();
      }
      LeakProfiler.resume();
      Thread.sleep(4);
      if (i % 40 == 0 && Boolean.getBoolean("waitForCollections")) {
        System.gc();
      }
    }
    System.out.println("collections=" + (collections() - collectionsBefore));
    SINK[0] = null;
  }

  private static void keepNone(Callable<Object> way, int count) throws Exception {
    for (int i = 0; i < count; i++) {
      SINK[0] = way.call();
    }
  }

  private static void keepTenth(Callable<Object> way, Object[] slots) throws Exception {
    for (int i = 0; i < 10 * slots.length; i++) {
      slots[i / 10] = way.call();
    }
  }

  private static void keepAll(Callable<Object> way, Object[] slots) throws Exception {
    for (int i = 0; i < slots.length; i++) {
      slots[i] = way.call();
    }
  }

  private static Object[] newSlots(int count) {
    Object[] slots = new Object[count];
    KEPT.add(slots);
    return slots;
  }

  private static void warmUp() throws Exception {
    for (Callable<Object> way : Ways.ALL.values()) {
      Object[] slots = newSlots(500);
      for (int i = 0; i < 10 * slots.length; i++) {
        slots[i / 10] = way.call();
      }
    }
    Thread.sleep(200);
  }

  /** In the code list, tier 4 is C2 and state 0 is in use. */
  private static boolean isCompiledByC2() throws JMException {
    String code = Gauges.diagnose("compilerCodelist");
    return Ways.ALL.keySet().stream()
        .allMatch(way -> code.contains(" 4 0 " + Ways.class.getName() + "." + way + "("));
  }

  /** The least of many calls, since a call that is sampled allocates more. */
  private static long sizeOf(Callable<Object> way) throws Exception {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 100; i++) {
      long before = Gauges.allocatedByThisThread();
      SINK[0] = way.call();
      least = Math.min(least, Gauges.allocatedByThisThread() - before);
    }
    return least;
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(collector -> collector.getCollectionCount())
        .sum();
  }
}
