package dev.linger.it.holders;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import dev.linger.programs.Workload;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;

/** What has misled a search or made it harm its host. Takes a hazard and a recording's path. */
@SuppressWarnings("UnusedVariable")
public final class SearchHazards {
  private static final List<Object> KEPT = new ArrayList<>();
  private static final List<Object> LISTENERS = new CopyOnWriteArrayList<>();
  private static Instrumentation instrumentation;
  private static volatile Object garbage;

  private static final class Account1 {
    private final long number = 0x0123_4567_0123_4567L;
    private final byte[] statement = new byte[4080];
  }

  @SuppressWarnings("UnusedNestedClass") // Only its class file is read.
  private static final class Account2 {
    private final String number = String.valueOf(garbage);
    private final byte[] statement = new byte[4080];
  }

  private SearchHazards() {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    Path recording = Path.of(args[1]);
    switch (args[0]) {
      case "redefinition" -> refusedRedefinition(recording);
      case "deep" -> deepStack(30_000, recording);
      case "copied" -> copiedList(recording);
      case "tiny" -> tinyObjects(recording);
      case "threads" -> manyThreads(recording);
      case "executor" -> localExecutor(recording);
      case "soft" -> dyingReferents(recording);
      default -> criticalRegion(recording);
    }
  }

  /** Offers the JVM a version of a class in which a number has become a reference. */
  private static void refusedRedefinition(Path recording) throws Exception {
    while (KEPT.size() < 1024) {
      KEPT.add(new Account1());
    }
    LeakProfiler.dump(recording);
    try (InputStream in = SearchHazards.class.getResourceAsStream("SearchHazards$Account2.class")) {
      String other = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      byte[] renamed =
          other
              .replace("Account2", "Account3")
              .replace("Account1", "Account2")
              .replace("Account3", "Account1")
              .getBytes(StandardCharsets.ISO_8859_1);
      instrumentation.redefineClasses(new ClassDefinition(Account1.class, renamed));
    } catch (UnsupportedOperationException e) {
      System.out.println("refused=true");
    }
    LeakProfiler.dump(recording);
  }

  /** A look at a frame allocates, so the thread's bytes tell how many frames were looked at. */
  private static void deepStack(int depth, Path recording) throws InterruptedException {
    if (depth > 0) {
      deepStack(depth - 1, recording);
      return;
    }
    LeakProfiler.dump(recording);
    long most = 0;
    for (int step = 0; step < 1000; step++) {
      long before = Gauges.allocatedByThisThread();
      garbage = new byte[100_000];
      if (step == 0) {
        LeakProfiler.dump(recording);
      }
      most = Math.max(most, Gauges.allocatedByThisThread() - before);
      Thread.sleep(1);
    }
    System.out.println("mostBytesInOneStep=" + most);
  }

  /**
   * Keeps 50 MB in a list whose array is copied all the time, beside a map that takes long to walk.
   */
  private static void copiedList(Path recording) {
    Map<Long, Long> catalog = new HashMap<>();
    LongStream.range(1_000, 1_000_000).forEach(key -> catalog.put(key, key));
    KEPT.add(catalog);
    LISTENERS.addAll(Stream.generate(() -> new byte[10_000]).limit(5_000).toList());
    System.gc();
    Workload.daemon(
            () -> {
              while (true) {
                LISTENERS.add(new byte[100]);
                garbage = new byte[100_000];
                LISTENERS.remove(LISTENERS.size() - 1);
              }
            })
        .start();
    LeakProfiler.dump(recording);
  }

  private static void tinyObjects(Path recording) {
    LISTENERS.addAll(Stream.generate(Object::new).limit(1_000_000).toList());
    System.gc();
    LeakProfiler.dump(recording);
  }

  /** Parks 2,000 threads with deep stacks, whose locals hold 100 MB between them. */
  private static void manyThreads(Path recording) throws InterruptedException {
    CountDownLatch parked = new CountDownLatch(2_000);
    for (int i = 0; i < 2_000; i++) {
      Thread thread = Workload.daemon(() -> parkAtDepth(100, parked));
      thread.setName("connection-" + UUID.randomUUID());
      thread.start();
    }
    parked.await();
    LeakProfiler.dump(recording);
  }

  /** Parks 500 virtual threads that hold 25 MB, in an executor that only a local refers to. */
  private static void localExecutor(Path recording) throws Exception {
    var executor =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    CountDownLatch parked = new CountDownLatch(500);
    for (int i = 0; i < 500; i++) {
      executor.execute(() -> parkAtDepth(0, parked));
    }
    parked.await();
    LeakProfiler.dump(recording);
    executor.shutdown();
  }

  private static void parkAtDepth(int depth, CountDownLatch parked) {
    Object own = depth == 0 ? new byte[50_000] : new int[4];
    if (depth > 0) {
      parkAtDepth(depth - 1, parked);
    }
    parked.countDown();
    while (parked.getCount() >= 0) {
      LockSupport.park();
    }
    garbage = own;
  }

  /** Dumps again and again while collections clear a cache of soft references. */
  private static void dyingReferents(Path recording) {
    SoftReference<?>[] cache = new SoftReference<?>[60_000];
    KEPT.add(cache);
    Workload.daemon(
            () -> {
              while (true) {
                for (int i = 0; i < cache.length; i++) {
                  if (cache[i] == null || cache[i].refersTo(null)) {
                    cache[i] = new SoftReference<>(new Object[] {new long[64]});
                  }
                }
                for (int i = 0; i < 3; i++) {
                  System.gc();
                }
              }
            })
        .start();
    for (int i = 0; i < 25; i++) {
      LeakProfiler.dump(recording);
    }
    System.out.println("running=" + LeakProfiler.isRunning());
  }

  /** Dumps while a thread is inside zlib, and prints how many full collections there were. */
  private static void criticalRegion(Path recording) throws InterruptedException {
    // A text of two letters takes zlib many seconds, so the whole dump falls into one call.
    byte[] text = new byte[4 << 20];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < text.length; i++) {
      text[i] = (byte) random.nextInt(2);
    }
    Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION);
    deflater.setInput(text);
    byte[] packed = new byte[text.length];
    Workload.daemon(() -> deflater.deflate(packed)).start();
    while (packed[0] == 0) {
      Thread.sleep(10);
    }
    long before = fullCollections();
    LeakProfiler.dump(recording);
    System.out.println("fullCollections=" + (fullCollections() - before));
  }

  private static long fullCollections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> collector.getName().equals("MarkSweepCompact"))
        .mapToLong(collector -> collector.getCollectionCount())
        .sum();
  }
}
