package dev.linger.agent.recording;

import dev.linger.events.Run;

/** Converts to a chunk's ticks, which are nanoseconds since the JVM started. */
record Timeline(Run run, long endMillis) {

  /** From milliseconds since sampling started. */
  long sampling(long millis) {
    return uptime(run.timeline().epochMillis(millis) - run.jvm().startedAt());
  }

  long uptime(long millis) {
    return Math.max(0, millis) * 1_000_000;
  }

  long end() {
    return Math.max(sampling(run.elapsed()), uptime(endMillis - run.jvm().startedAt()));
  }
}
