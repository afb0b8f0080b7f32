package dev.linger.programs.hostile;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Thousands of threads wait deep inside compiled code, in which escape analysis has removed an
 * iterator. Memory that only a local holds makes a search ask the JVM for its roots.
 */
public final class WaitingThreads {
  public static final int HELD_BYTES = 30 << 20;

  private static final int THREADS = 2_000;
  private static final List<Runnable> STEPS = new ArrayList<>(List.of(WaitingThreads::await));
  private static final CountDownLatch WAITING = new CountDownLatch(THREADS);

  private static volatile Thread warming = Thread.currentThread();

  private WaitingThreads() {}

  public static void main(String[] arguments) throws Throwable {
    Measured.inBackground(WaitingThreads::hold);
    for (int i = 0; i < 3_000_000; i++) {
      serve(i % 2);
    }
    warming = new Thread(() -> {});
    for (int i = 0; i < THREADS; i++) {
      Measured.inBackground(
          () -> {
            WAITING.countDown();
            serve(50);
          });
    }
    WAITING.await();
    System.gc();
    Measured.onceQuiet(Measured::dumpIfWatched);
  }

  private static void hold() {
    List<byte[]> held = new ArrayList<>();
    while (held.size() < HELD_BYTES / 1024) {
      held.add(new byte[1008]);
    }
    while (!held.isEmpty()) {
      LockSupport.park();
    }
  }

  private static void serve(int depth) {
    if (depth > 0) {
      serve(depth - 1);
    }
    for (Runnable step : STEPS) {
      step.run();
    }
  }

  /** It has no branch that warming up leaves out, which would deoptimise its callers. */
  private static void await() {
    LockSupport.unpark(warming);
    LockSupport.park();
  }
}
