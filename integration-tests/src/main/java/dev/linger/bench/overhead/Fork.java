package dev.linger.bench.overhead;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.Stream;

/** The benchmark's end of the conversation with one measured JVM. */
final class Fork implements AutoCloseable {
  private final Child process;
  private final Column column;

  Fork(Child process, Column column) {
    this.process = process;
    this.column = column;
  }

  Column column() {
    return column;
  }

  void send(Duration duration) {
    process.send(Long.toString(duration.toMillis()));
  }

  long[] receive() {
    return new Scanner(process.await(Answers.MARK)).tokens().mapToLong(Long::parseLong).toArray();
  }

  /** Ends the conversation. An agent that has turned itself off must not pass for a cheap one. */
  void finish() {
    Outcome outcome = process.finish().orFail();
    if (Boolean.parseBoolean(outcome.value("running")) != column.samplesWithLinger()) {
      throw new IllegalStateException("Linger is in the wrong state: " + outcome);
    }
  }

  void awaitExit() {
    process.finish().orFail();
  }

  /** In steps of 10 ms. */
  Duration cpuTime() {
    return ProcessHandle.of(process.pid()).orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  /**
   * Nanoseconds on a CPU for each living thread, the collector's and the compiler's included. The
   * process's own total is too coarse for a slice, so this asks the Linux scheduler.
   */
  Map<Path, Long> cpuTimeByThread() throws IOException {
    Map<Path, Long> times = new HashMap<>();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        try {
          String fields = Files.readString(thread.resolve("schedstat"));
          times.put(thread, Long.parseLong(fields.substring(0, fields.indexOf(' '))));
        } catch (NoSuchFileException e) {
          if (Files.exists(thread)) {
            throw e;
          }
        }
      }
    }
    return times;
  }

  @Override
  public void close() {
    process.kill();
  }
}
