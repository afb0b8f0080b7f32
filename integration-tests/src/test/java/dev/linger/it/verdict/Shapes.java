package dev.linger.it.verdict;

import dev.linger.programs.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Memory that grows in other ways than a straight line. The argument names the way. */
public final class Shapes {
  static final List<Partition> PARTITIONS = new ArrayList<>();
  static final List<byte[]> KEPT = new ArrayList<>();

  private Shapes() {}

  static final class Partition {
    final Map<String, long[]> commits = new HashMap<>();
    byte[] buffer = {};

    void commit(int step) {
      buffer = buffer.length == 0 ? new byte[500_000] : buffer;
      commits.put("group " + step, new long[12]);
    }
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "step" -> afterAStep();
      case "bursts" -> new Workload("leak", "19").run(step -> keep(step % 400 == 0 ? 4_000 : 0));
      case "stopped" -> {
        // The warm-up ends by the clock, and the steps take longer on a busy machine.
        long end = System.nanoTime() + Duration.ofSeconds(8).toNanos();
        new Workload("leak", "8").run(step -> keep(System.nanoTime() - end < 0 ? 25 : 0));
        Thread.sleep(12_000);
      }
      case "pool" -> fillingPool();
      case "giant" -> {
        new Workload("fixed").run(step -> {});
        KEPT.add(oneGiant());
      }
      case "flood" -> new Workload("leak", "60").run(step -> keep(550));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void keep(int kilobytes) {
    for (int i = 0; i < kilobytes; i++) {
      KEPT.add(new byte[1_000]);
    }
  }

  private static byte[] oneGiant() {
    return new byte[1 << 30];
  }

  /** The first commits make 20 MB of buffers, which are no part of the leak of 7 MB. */
  private static void afterAStep() throws Exception {
    while (PARTITIONS.size() < 40) {
      PARTITIONS.add(new Partition());
    }
    new Workload("leak", "20")
        .run(
            step -> {
              if (step >= 1_100) {
                PARTITIONS.forEach(partition -> partition.commit(step));
              }
            });
  }

  private static void fillingPool() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(20, Workload::daemon);
    new Workload("fixed", "19")
        .run(
            step -> {
              if (step % 100 == 0) {
                pool.submit(() -> {}).get();
              }
            });
  }
}
