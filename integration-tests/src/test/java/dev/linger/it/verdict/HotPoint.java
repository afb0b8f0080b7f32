package dev.linger.it.verdict;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import dev.linger.programs.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One hot allocation makes only garbage, which the JIT can remove, and then leaks 3 MB a second.
 * Takes the seconds of garbage, how many objects it makes for each that it then keeps, and the
 * seconds of leaking. It dumps {@code quiet.jfr} when the leak starts and {@code leaking.jfr} when
 * it ends. Seconds are counted in steps, so that a starved machine does not shrink the leak.
 */
final class HotPoint {
  static final int QUOTE_BYTES = 128;
  static final int GARBAGE_PER_STEP = 20_000;

  private static final int KEPT_PER_STEP = 3_000_000 / QUOTE_BYTES / Workload.STEPS_PER_SECOND;

  private static final List<Quote> KEPT = new ArrayList<>();

  private static long leastAllocated = Long.MAX_VALUE;
  static long checksum;

  @SuppressWarnings("UnusedVariable") // The fields give it its size.
  private static final class Quote {
    long a, b, c, d, e, f, g, h, i, j, k, l, m, n;
  }

  private HotPoint() {}

  public static void main(String[] args) throws Exception {
    int garbageSteps = Integer.parseInt(args[0]) * Workload.STEPS_PER_SECOND;
    int keepOneIn = Integer.parseInt(args[1]);
    int leakingSteps = Integer.parseInt(args[2]) * Workload.STEPS_PER_SECOND;
    new Workload("leak", "3600")
        .run(
            step -> {
              if (step < garbageSteps) {
                makeGarbage(step > garbageSteps / 2);
              } else {
                leak(step - garbageSteps, keepOneIn, leakingSteps);
              }
            });
  }

  private static void makeGarbage(boolean measured) {
    long before = Gauges.allocatedByThisThread();
    for (int i = 0; i < GARBAGE_PER_STEP; i++) {
      checksum += price(i, false);
    }
    if (measured) {
      leastAllocated = Math.min(leastAllocated, Gauges.allocatedByThisThread() - before);
    }
  }

  private static void leak(int step, int keepOneIn, int lastStep) {
    if (step == 0) {
      System.out.println("leastAllocatedPerStep=" + leastAllocated);
      LeakProfiler.dump(Path.of("quiet.jfr"));
    }
    for (int i = 0; i < KEPT_PER_STEP * keepOneIn; i++) {
      checksum += price(i, i % keepOneIn == 0);
    }
    if (step == lastStep) {
      System.out.println("leakedBytes=" + (long) KEPT.size() * QUOTE_BYTES);
      LeakProfiler.dump(Path.of("leaking.jfr"));
      Runtime.getRuntime().halt(0);
    }
  }

  private static long price(int item, boolean keep) {
    Quote quote = new Quote();
    quote.a = item;
    if (keep) {
      KEPT.add(quote);
    }
    return quote.a + quote.n;
  }
}
