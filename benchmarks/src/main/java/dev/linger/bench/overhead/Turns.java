package dev.linger.bench.overhead;

import dev.linger.programs.workloads.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Runs one fork of one workload: a JVM for each column, all kept warm, taking turns. The machine's
 * speed drifts over seconds, so only slices of the same round are compared.
 *
 * @param warmup the least warm-up. The agent switches hot allocations off some seconds after they
 *     become hot, and the JIT then starts over
 * @param warmupLimit when to stop waiting for the JIT to settle
 */
record Turns(
    Launcher launcher,
    List<Column> columns,
    List<Path> sources,
    Duration warmup,
    Duration warmupLimit,
    int rounds) {

  private static final Duration SLICE = Duration.ofMillis(100);
  private static final Duration WARMUP_STEP = Duration.ofSeconds(1);
  private static final double SETTLED = 0.02;

  /** The rounds, each with a slice for every column. */
  List<Map<Column, Slice>> run(Workload workload, Random order) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(workload.name()));
    sources.forEach(source -> arguments.add(source.toAbsolutePath().toString()));
    List<Fork> workers = new ArrayList<>();
    try {
      for (Column column : columns) {
        workers.add(launcher.start(column, Worker.class, arguments));
      }
      for (Fork worker : workers) {
        worker.receive();
      }
      warmUp(workers);
      List<Map<Column, Slice>> results = new ArrayList<>();
      while (results.size() < rounds) {
        // What a JVM leaves running slows the next one, so none may always follow the same one.
        Collections.shuffle(workers, order);
        Map<Column, Slice> round = new EnumMap<>(Column.class);
        for (Fork worker : workers) {
          round.put(worker.column(), Slice.begin(worker, SLICE).await());
        }
        results.add(round);
      }
      for (Fork worker : workers) {
        worker.finish();
      }
      return results;
    } finally {
      workers.forEach(Fork::close);
    }
  }

  /** All at once, since nothing is measured yet. */
  private void warmUp(List<Fork> workers) throws IOException {
    long start = System.nanoTime();
    int calmSteps = 0;
    for (long spent = 0;
        spent < warmup.toNanos() || (calmSteps < 2 && spent < warmupLimit.toNanos());
        spent = System.nanoTime() - start) {
      List<Slice.Pending> steps = new ArrayList<>();
      for (Fork worker : workers) {
        steps.add(Slice.begin(worker, WARMUP_STEP));
      }
      boolean calm = true;
      for (Slice.Pending step : steps) {
        calm &= step.await().compilerShare() < SETTLED;
      }
      calmSteps = calm ? calmSteps + 1 : 0;
    }
  }
}
