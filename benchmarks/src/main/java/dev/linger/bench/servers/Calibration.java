package dev.linger.bench.servers;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Cli;
import dev.linger.it.harness.Jdk;
import java.time.Duration;

/**
 * Measures what one misuse costs an idle server: memory in use, more misuses, and memory in use
 * again. It runs after the last dump, because its full collections would help the profiler.
 */
record Calibration(Server server, Jdk jdk, Child process, Load load) {
  /** As many as in a whole run, so that hash tables grow as often as they did there. */
  private static final int MINUTES_OF_MISUSES = 10;

  /** The JIT compiler keeps its scratch memory for five seconds. */
  private static final Duration SETTLING = Duration.ofSeconds(6);

  double bytesPerMisuse() throws InterruptedException {
    // The agent's own samples would count as a part of the leak.
    Cli.run("attach", process.pid(), "stop").orFail();
    // Buffers of recent requests fill with misuses before the first reading, and so cancel out.
    load.misuseAtOnce(server, server.misuses());
    long before = usedBytes();
    int count = MINUTES_OF_MISUSES * server.misuses();
    load.misuseAtOnce(server, count);
    return (double) (usedBytes() - before) / count;
  }

  private long usedBytes() throws InterruptedException {
    if (server.leaksClasses()) {
      process.send("clear soft references");
      process.await("cleared");
    }
    // What the first collection leaves to cleaners and reference queues is gone by the second.
    Pool.HEAP.usedBytes(jdk, process.pid());
    Thread.sleep(SETTLING.toMillis());
    return server.pools().stream().mapToLong(pool -> pool.usedBytes(jdk, process.pid())).sum();
  }
}
