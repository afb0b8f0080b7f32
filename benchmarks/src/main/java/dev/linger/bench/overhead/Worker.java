package dev.linger.bench.overhead;

import com.sun.management.ThreadMXBean;
import dev.linger.LeakProfiler;
import dev.linger.programs.workloads.Operation;
import dev.linger.programs.workloads.Workload;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * A measured JVM. For each number on standard input it runs its workload for that many
 * milliseconds, and answers with its counters. Its arguments are the workload and source files.
 */
final class Worker {
  /** The property that asks for a dump, which runs all of Linger's code, before any work. */
  static final String DUMP_FIRST = "worker.dump";

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<Caller> callers = new ArrayList<>();
  private final Histogram latencies = new Histogram(3);
  private final ExecutorService pool;
  private long deadline;

  private final class Caller implements Callable<Long> {
    final Histogram times = new Histogram(3);
    private final Operation operation;

    Caller(Operation operation) {
      this.operation = operation;
    }

    @Override
    public Long call() throws Exception {
      long checksum = 0;
      for (long now = System.nanoTime(); now - deadline < 0; ) {
        long start = now;
        checksum += operation.run();
        now = System.nanoTime();
        times.recordValue(now - start);
      }
      return checksum;
    }
  }

  private Worker(List<Operation> operations) {
    operations.forEach(operation -> callers.add(new Caller(operation)));
    pool = Executors.newFixedThreadPool(callers.size());
  }

  public static void main(String[] arguments) {
    Answers.serve(
        () -> {
          List<Path> sources = Stream.of(arguments).skip(1).map(Path::of).toList();
          Worker worker = new Worker(Workload.valueOf(arguments[0]).start(sources));
          if (Boolean.getBoolean(DUMP_FIRST)) {
            LeakProfiler.dump(Path.of("first.jfr"));
          }
          Answers.answer();
          BufferedReader in =
              new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
          for (String line = in.readLine(); line != null; line = in.readLine()) {
            worker.runFor(Long.parseLong(line));
          }
        });
  }

  private void runFor(long millis) throws Exception {
    long compiled = compilerMillis();
    long allocated = allocatedBytes();
    long start = System.nanoTime();
    deadline = start + millis * 1_000_000;
    for (Future<Long> caller : pool.invokeAll(callers)) {
      caller.get();
    }
    long nanos = System.nanoTime() - start;
    allocated = allocatedBytes() - allocated;
    latencies.reset();
    for (Caller caller : callers) {
      latencies.add(caller.times);
      caller.times.reset();
    }
    Answers.answer(
        latencies.getTotalCount(),
        nanos,
        allocated,
        latencies.getValueAtPercentile(99),
        compilerMillis() - compiled);
  }

  /** Of all threads, a profiler's own included. */
  private long allocatedBytes() {
    return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }

  private static long compilerMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }
}
