package dev.linger.agent.entry;

import dev.linger.agent.host.Log;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Remembers the internal error that turned the profiler off, and logs it once. */
final class FirstFailure {
  private final Log log;
  private final AtomicReference<@Nullable Throwable> first = new AtomicReference<>();
  private boolean reported;

  FirstFailure(Log log) {
    this.log = log;
  }

  /** Returns whether this error is the first. It takes no lock, so a hook may call it. */
  boolean record(Throwable cause) {
    return first.compareAndSet(null, cause);
  }

  @Nullable Throwable cause() {
    return first.get();
  }

  /** Synchronised, so that the JVM cannot exit while another thread is writing the message. */
  synchronized void report() {
    Throwable cause = first.get();
    if (cause != null && !reported) {
      reported = true;
      log.warn("turned off after an internal error: " + cause);
      log.debug(cause);
    }
  }
}
