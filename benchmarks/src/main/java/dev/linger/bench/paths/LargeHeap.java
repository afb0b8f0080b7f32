package dev.linger.bench.paths;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.linger.LeakProfiler;
import dev.linger.it.harness.StallMeter;
import dev.linger.programs.Gauges;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import javax.management.JMException;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Fills three holders, has Linger, JFR and a heap dump look at them, and prints what each cost. */
public final class LargeHeap {
  static final List<String> HOLDERS = List.of("customers", "sessions", "journal");

  /** A map node, its key, a customer, its name and address, and three orders in a chain. */
  private static final int OBJECTS_PER_CUSTOMER = 8;

  private static @Nullable Map<Long, Customer> customers;
  private static @Nullable Map<Long, Customer> sessions;
  private static @Nullable List<Customer> journal;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Customer(byte[] name, int[] address, Order latest) {}

  private record Order(@Nullable Order previous, long amount) {}

  private LargeHeap() {}

  /** Takes the number of objects, and a folder for the recordings. */
  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[1]);
    try (Recording recording = new Recording()) {
      recording.setName("paths");
      recording.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "0 ns");
      recording.start();
      fill(Long.parseLong(args[0]));
      Gauges.liveHeap();
      LeakProfiler.start();
      stall("linger", Executors.callable(() -> LeakProfiler.dump(folder.resolve("linger.jfr"))));
      measureMemory(folder.resolve("again.jfr"));
      LeakProfiler.stop();
      String file = "filename=" + folder.resolve("jdk.jfr");
      stall("jfr", () -> Gauges.diagnose("jfrDump", "name=paths", file, "path-to-gc-roots=true"));
    }
    Path dump = folder.resolve("heap.hprof");
    stall(
        "heapDump",
        () -> {
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
              .dumpHeap(dump.toString(), /* live= */ false);
          return dump;
        });
    Files.delete(dump);
    long live = Gauges.liveHeap();
    live = release("customers", live, () -> customers = null);
    live = release("sessions", live, () -> sessions = null);
    release("journal", live, () -> journal = null);
  }

  /** Seven tenths go into a hash map, two into a linked one, and one into a linked list. */
  @SuppressWarnings("JdkObsolete")
  private static void fill(long objects) {
    customers = new HashMap<>();
    sessions = new LinkedHashMap<>();
    journal = new LinkedList<>();
    for (long id = 0; id < objects / OBJECTS_PER_CUSTOMER; id++) {
      Order orders = new Order(new Order(new Order(null, id), id), id);
      Customer customer = new Customer(new byte[12], new int[4], orders);
      if (id % 10 == 0) {
        journal.add(customer);
      } else {
        (id % 10 <= 2 ? sessions : customers).put(id, customer);
      }
    }
  }

  private static long release(String holder, long before, Runnable release) {
    release.run();
    long after = Gauges.liveHeap();
    System.out.println(holder + "=" + (before - after));
    return after;
  }

  /** Memory is measured in further searches, since measuring it stops the application. */
  private static void measureMemory(Path file) throws JMException, InterruptedException {
    long offHeapAtRest = Gauges.nmtOther();
    long offHeap = offHeapAtRest;
    CompletableFuture<Void> search = CompletableFuture.runAsync(() -> LeakProfiler.dump(file));
    while (!search.isDone()) {
      offHeap = Math.max(offHeap, Gauges.nmtOther());
      Thread.sleep(2);
    }
    search.join();
    System.out.println("offHeap=" + (offHeap - offHeapAtRest));

    long heap = -1;
    search = CompletableFuture.runAsync(() -> LeakProfiler.dump(file));
    while (!search.isDone() && heap < 0) {
      heap = isAmongWideArrays() ? Gauges.liveHeap() : -1;
      Thread.sleep(2);
    }
    search.join();
    System.out.println("heap=" + (heap < 0 ? -1 : Math.max(0, heap - Gauges.liveHeap())));
  }

  private static boolean isAmongWideArrays() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            frame ->
                frame.getClassName().endsWith(".heap.walk.Walk")
                    && frame.getMethodName().equals("serve"));
  }

  private static void stall(String name, Callable<?> look) throws Exception {
    StallMeter stalls = new StallMeter();
    stalls.start();
    look.call();
    System.out.println(name + "StallMicros=" + stalls.stop().toNanos() / 1_000);
  }
}
