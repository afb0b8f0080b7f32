package dev.linger.it.api;

import dev.linger.LeakProfiler;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Races allocation against every operation until a line arrives on standard input, then hands over
 * to the {@link Puppet}. Any exception but a dump's refusal while stopped ends the JVM.
 */
final class Scramble {
  private static final AtomicReferenceArray<Object> SURVIVORS = new AtomicReferenceArray<>(4_096);
  private static final AtomicInteger OPERATIONS = new AtomicInteger();
  private static final AtomicInteger DUMPS = new AtomicInteger();
  private static volatile boolean racing = true;

  private Scramble() {}

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    LeakProfiler.start();
    List<Thread> threads = new ArrayList<>();
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      Consumer<Random> action = seed < 8 ? Scramble::allocate : Scramble::operate;
      threads.add(
          new Thread(
              () -> {
                while (racing) {
                  action.accept(random);
                  LockSupport.parkNanos(random.nextInt(20_000_000));
                }
              }));
    }
    threads.forEach(Thread::start);
    while (OPERATIONS.get() < Integer.parseInt(args[0]) / 10) {
      Thread.sleep(10);
    }
    System.out.println("racing");
    System.in.read();
    while (OPERATIONS.get() < Integer.parseInt(args[0])) {
      Thread.sleep(10);
    }
    racing = false;
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("dumps=" + DUMPS.get());
    Puppet.main(args);
  }

  private static void allocate(Random random) {
    for (int i = 0; i < 100; i++) {
      SURVIVORS.set(random.nextInt(SURVIVORS.length()), new byte[random.nextInt(2_000)]);
    }
    SURVIVORS.set(0, ByteBuffer.allocateDirect(64));
    if (random.nextInt(20) == 0) {
      new Thread(() -> SURVIVORS.set(1, new long[10_000])).start();
    }
  }

  private static void operate(Random random) {
    switch (random.nextInt(10)) {
      case 0, 1, 2 -> require(LeakProfiler.start(), "start");
      case 3 -> require(LeakProfiler.stop(), "stop");
      case 4 -> LeakProfiler.suspend();
      case 5, 6 -> LeakProfiler.resume();
      case 7, 8 -> LeakProfiler.emit(Duration.ofMillis(random.nextInt(20)), random.nextBoolean());
      default -> dump(Path.of("race-" + random.nextInt(3) + ".jfr"));
    }
    OPERATIONS.incrementAndGet();
  }

  private static void dump(Path file) {
    try {
      LeakProfiler.dump(file);
      DUMPS.incrementAndGet();
    } catch (IllegalStateException e) {
      require(e.getMessage().contains("stopped"), e.toString());
    }
  }

  private static void require(boolean condition, String what) {
    if (!condition) {
      throw new AssertionError(what);
    }
  }
}
