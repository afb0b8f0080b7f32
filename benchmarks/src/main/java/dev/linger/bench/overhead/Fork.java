package dev.linger.bench.overhead;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.Scanner;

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

  ThreadTimes threadTimes() throws IOException {
    return ThreadTimes.of(process.pid(), "");
  }

  @Override
  public void close() {
    process.kill();
  }
}
