package dev.linger.bench.overhead;

import java.io.IOException;
import java.time.Duration;

/** One turn of one {@link Worker}. */
record Slice(
    long operations, long nanos, long bytes, long p99Nanos, long compilerMillis, long cpuNanos) {

  /** A slice that has been asked for, and may still be running. */
  record Pending(Fork worker, ThreadTimes before) {
    Slice await() throws IOException {
      long[] figures = worker.receive();
      long cpu = before.nanosSince();
      return new Slice(figures[0], figures[1], figures[2], figures[3], figures[4], cpu);
    }
  }

  static Pending begin(Fork worker, Duration length) throws IOException {
    Pending pending = new Pending(worker, worker.threadTimes());
    worker.send(length);
    return pending;
  }

  double timePerOperation() {
    return (double) nanos / operations;
  }

  double cpuPerOperation() {
    return (double) cpuNanos / operations;
  }

  double bytesPerOperation() {
    return (double) bytes / operations;
  }

  /** The part of the slice for which the JIT was at work. */
  double compilerShare() {
    return compilerMillis * 1e6 / nanos;
  }
}
