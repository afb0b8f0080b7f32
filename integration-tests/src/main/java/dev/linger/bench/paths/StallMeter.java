package dev.linger.bench.paths;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** An application thread that wakes every millisecond, and notes the longest it had to wait. */
final class StallMeter {
  private static final long TICK_NANOS = 1_000_000;

  private final Thread ticker = new Thread(this::tick);
  private final CountDownLatch ticking = new CountDownLatch(1);
  private volatile boolean running = true;
  private long longest;

  void start() throws InterruptedException {
    ticker.setDaemon(true);
    ticker.start();
    ticking.await();
  }

  Duration stop() throws InterruptedException {
    running = false;
    ticker.join();
    return Duration.ofNanos(longest);
  }

  private void tick() {
    long last = System.nanoTime();
    ticking.countDown();
    while (running) {
      LockSupport.parkNanos(TICK_NANOS);
      long now = System.nanoTime();
      longest = Math.max(longest, now - last - TICK_NANOS);
      last = now;
    }
  }
}
