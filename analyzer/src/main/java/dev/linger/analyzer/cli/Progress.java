package dev.linger.analyzer.cli;

import dev.linger.analyzer.format.Ink;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One line that says what is going on. It appears after a second, and is erased at the end. */
final class Progress implements AutoCloseable {
  private static final Duration AFTER = Duration.ofSeconds(1);
  private static final Duration EVERY = Duration.ofMillis(200);

  private final PrintStream err;
  private final long start = System.nanoTime();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private volatile String activity;
  private int width;

  private Progress(PrintStream err, String activity) {
    this.err = err;
    this.activity = activity;
  }

  static Progress start(PrintStream err, String activity) {
    Progress progress = new Progress(err, activity);
    var unused =
        progress.timer.scheduleWithFixedDelay(
            progress::show, AFTER.toMillis(), EVERY.toMillis(), TimeUnit.MILLISECONDS);
    return progress;
  }

  void update(String activity) {
    this.activity = activity;
  }

  private synchronized void show() {
    if (!timer.isShutdown()) {
      long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
      redraw(Ink.inert(activity) + " (" + seconds + " s)");
    }
  }

  private void redraw(String line) {
    err.print("\r" + " ".repeat(width) + "\r" + line);
    width = line.length();
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
    if (width > 0) {
      redraw("");
    }
  }
}
