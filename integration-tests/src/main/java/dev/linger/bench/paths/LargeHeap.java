package dev.linger.bench.paths;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import javax.management.JMException;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** Fills the heap, has one profiler search it, and prints what that cost. */
public final class LargeHeap {
  /** A map node, its key, a customer, its name and address, and three orders in a chain. */
  private static final int OBJECTS_PER_CUSTOMER = 8;

  /** Lets the search fill its tables before its heap is read. */
  private static final int POLLS_BEFORE_READING = 10;

  private static final Map<Long, Customer> CUSTOMERS = new HashMap<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Customer(byte[] name, int[] address, Order latest) {}

  private record Order(@Nullable Order previous, long amount) {}

  private LargeHeap() {}

  /** Takes {@code plain|jfr|linger}, the number of objects, and the recording's path. */
  public static void main(String[] args) throws Exception {
    long objects = Long.parseLong(args[1]);
    Path file = Path.of(args[2]);
    Gauges.nmtOther();
    switch (args[0]) {
      case "jfr" -> searchWithJfr(objects, file);
      case "linger" -> searchWithLinger(objects, file);
      default -> fill(objects);
    }
  }

  private static void fill(long objects) throws JMException {
    for (long id = 0; id < objects / OBJECTS_PER_CUSTOMER; id++) {
      Order orders = new Order(new Order(new Order(null, id), id), id);
      CUSTOMERS.put(id, new Customer(new byte[12], new int[4], orders));
    }
    System.out.println("heap=" + Gauges.liveHeap());
    System.out.println("offHeap=" + Gauges.nmtOther());
  }

  private static void searchWithJfr(long objects, Path file) throws Exception {
    try (Recording recording = new Recording()) {
      recording.setName("paths");
      recording.enable("jdk.OldObjectSample").withStackTrace().with("cutoff", "0 ns");
      recording.start();
      fill(objects);
      time(
          () ->
              Gauges.diagnose(
                  "jfrDump", "name=paths", "filename=" + file, "path-to-gc-roots=true"));
    }
  }

  /** Memory is measured in a second search, since measuring it stops the application. */
  private static void searchWithLinger(long objects, Path file) throws Exception {
    LeakProfiler.start();
    fill(objects);
    time(Executors.callable(() -> LeakProfiler.dump(file)));

    CompletableFuture<Void> second =
        CompletableFuture.runAsync(() -> LeakProfiler.dump(Path.of(file + ".second")));
    long heap = 0;
    long offHeap = 0;
    int pollsInWalk = 0;
    while (!second.isDone()) {
      offHeap = Math.max(offHeap, Gauges.nmtOther());
      if (isWalking() && ++pollsInWalk == POLLS_BEFORE_READING) {
        heap = Gauges.liveHeap();
      }
      Thread.sleep(10);
    }
    second.join();
    System.out.println("heapInSearch=" + heap);
    System.out.println("heapAfterDump=" + Gauges.liveHeap());
    System.out.println("offHeapInSearch=" + offHeap);
  }

  private static boolean isWalking() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals("dev.linger.agent.chains.Walk"));
  }

  private static void time(Callable<?> dump) throws Exception {
    StallMeter stalls = new StallMeter();
    stalls.start();
    long start = System.nanoTime();
    dump.call();
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    System.out.println("stallMicros=" + stalls.stop().toNanos() / 1_000);
    System.out.println("dumpMillis=" + taken.toMillis());
  }
}
