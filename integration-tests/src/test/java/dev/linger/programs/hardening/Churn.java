package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Goes through threads or classes without end, and prints how far the live heap has grown. */
public final class Churn {
  private static final LongAdder SUM = new LongAdder();
  private static int classes;

  private Churn() {}

  public static void main(String[] arguments) throws Exception {
    LeakProfiler.start();
    round(arguments[0]);
    long before = Gauges.settledHeap();
    round(arguments[0]);
    round(arguments[0]);
    System.out.println("growth=" + (Gauges.settledHeap() - before));
    System.out.println("sum=" + SUM);
    // This waits for a safepoint. A buffer that is still full would thin the witness's samples.
    LeakProfiler.resume();
    Witness.testify();
  }

  private static void round(String kind) throws Exception {
    switch (kind) {
      case "platform" -> platformThreads();
      case "virtual" -> virtualThreads();
      case "classes" -> classes();
      default -> throw new IllegalArgumentException(kind);
    }
  }

  private static void platformThreads() throws InterruptedException {
    for (int batch = 0; batch < 250; batch++) {
      List<Thread> threads = Stream.generate(() -> new Thread(Churn::work)).limit(20).toList();
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
    }
  }

  /** All are alive at once, and park both with and without a monitor. */
  private static void virtualThreads() throws Exception {
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    CountDownLatch arrived = new CountDownLatch(100_000);
    Callable<Void> task =
        () -> {
          arrived.countDown();
          arrived.await();
          synchronized (SUM) {
            work();
          }
          return null;
        };
    for (Future<Void> result : threads.invokeAll(Collections.nCopies(100_000, task))) {
      result.get();
    }
    threads.shutdown();
  }

  private static void classes() throws ReflectiveOperationException {
    for (int i = 0; i < 15_000; i++) {
      Class<?> type = new Sandbox().define(Shape.USUAL.classFile("Generated" + classes++));
      if (type.getMethod("make", boolean.class).invoke(null, true) != null) {
        SUM.increment();
      }
    }
  }

  private static void work() {
    SUM.add(new byte[16 << 10].length >> 14);
  }
}
