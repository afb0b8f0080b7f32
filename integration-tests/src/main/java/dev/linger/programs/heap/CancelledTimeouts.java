package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Uneven, and beside a busy bounded cache: each request cancels its timeout, but the scheduler
 * keeps the small, empty task until it is due, a day later. Modelled on
 * https://github.com/RestComm/media-core/issues/356.
 */
public final class CancelledTimeouts {
  private static final int MOST_PROMPTS = 2_000;
  private static final Map<Integer, byte[]> PROMPTS = new LinkedHashMap<>(16, 0.75f, true);
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Workload::daemon);

  private CancelledTimeouts() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    TIMER.setRemoveOnCancelPolicy(!workload.leaks());
    Random callers = new Random(1);
    int[] load = new int[workload.steps()];
    // Spells of up to a third of a second, from almost idle to three times the usual load.
    for (int step = 0; step < load.length; ) {
      double busy = callers.nextDouble();
      int end = Math.min(load.length, step + 5 + callers.nextInt(30));
      while (step < end) {
        load[step++] = 10 + (int) (1_500 * busy * busy);
      }
    }
    workload.run(
        step -> {
          for (int i = 0; i < load[step]; i++) {
            Future<?> timeout = startTimeout();
            play(callers.nextInt(2_200));
            timeout.cancel(false);
          }
        });
  }

  private static Future<?> startTimeout() {
    return TIMER.schedule(() -> System.err.println("a request timed out"), 1, TimeUnit.DAYS);
  }

  private static void play(int prompt) {
    PROMPTS.computeIfAbsent(prompt, absent -> new byte[6_000]);
    if (PROMPTS.size() > MOST_PROMPTS) {
      PROMPTS.remove(PROMPTS.keySet().iterator().next());
    }
  }
}
