package dev.linger.it.harness;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** An application thread that wakes every millisecond, and notes the longest it had to wait. */
public final class StallMeter {
  private static final long TICK_NANOS = 1_000_000;

  private final Thread ticker = new Thread(this::tick);
  private final CountDownLatch ticking = new CountDownLatch(1);
  private volatile boolean running = true;
  private final AtomicLong longest = new AtomicLong();

  public void start() throws InterruptedException {
    ticker.setDaemon(true);
    ticker.start();
    ticking.await();
  }

  public Duration stop() throws InterruptedException {
    running = false;
    ticker.join();
    return Duration.ofNanos(longest.get());
  }

  /** Counts a wait of another thread. It allocates nothing, since the heap may be full. */
  public void note(long nanos) {
    for (long known; (known = longest.get()) < nanos && !longest.compareAndSet(known, nanos); ) {
      Thread.onSpinWait();
    }
  }

  private void tick() {
    long last = System.nanoTime();
    ticking.countDown();
    while (running) {
      LockSupport.parkNanos(TICK_NANOS);
      long now = System.nanoTime();
      note(now - last - TICK_NANOS);
      last = now;
    }
  }
}
