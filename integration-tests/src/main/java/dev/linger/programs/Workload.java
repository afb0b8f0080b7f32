package dev.linger.programs;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The life of a small service: start-up data, then paced steps of work amid short-lived garbage.
 */
public final class Workload {
  public static final int STEPS_PER_SECOND = 100;
  public static final int DEFAULT_SECONDS = 6;

  /** {@code -Dspeed=3} runs the same steps three times as fast. */
  private static final long STEP_NANOS =
      1_000_000_000L / STEPS_PER_SECOND / Long.getLong("speed", 1);

  /** After a stall the pace makes up for this much at most, so steady work does not turn bursty. */
  private static final long LONGEST_CATCH_UP = 5 * STEP_NANOS;

  private static final List<long[]> SETTINGS = new ArrayList<>();
  private static final Object[] IN_FLIGHT = new Object[64];

  private final boolean leaks;
  private final int steps;

  /** One step of a program's own work. */
  public interface Step {
    void run(int step) throws Exception;
  }

  /** Reads {@code leak|fixed [seconds]}, and loads 12 MB of start-up data. */
  public Workload(String... args) {
    if (args.length == 0 || !List.of("leak", "fixed").contains(args[0])) {
      throw new IllegalArgumentException("the first argument must be leak or fixed");
    }
    leaks = args[0].equals("leak");
    steps = STEPS_PER_SECOND * (args.length > 1 ? Integer.parseInt(args[1]) : DEFAULT_SECONDS);
    while (SETTINGS.size() < 6_000) {
      SETTINGS.add(new long[248]);
    }
  }

  public boolean leaks() {
    return leaks;
  }

  public int steps() {
    return steps;
  }

  /**
   * Runs every step, then prints how long that took. With {@code -Dpause=true} it then waits for
   * input.
   */
  public void run(Step work) throws Exception {
    long start = System.nanoTime();
    long due = start;
    for (int step = 0; step < steps; step++) {
      work.run(step);
      makeGarbage(step);
      long now = System.nanoTime();
      due = Math.max(due + STEP_NANOS, now - LONGEST_CATCH_UP);
      LockSupport.parkNanos(due - now);
    }
    System.out.println("workMillis=" + (System.nanoTime() - start) / 1_000_000);
    if (Boolean.getBoolean("pause")) {
      System.in.read();
    }
  }

  /** A thread that is still running when the JVM exits. */
  public static Thread daemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    return thread;
  }

  /** About 1 MB in each step. */
  private static void makeGarbage(int step) {
    for (int i = 0; i < 1_000; i++) {
      IN_FLIGHT[i % IN_FLIGHT.length] =
          switch (i % 4) {
            case 0 -> "order " + step + "/" + i;
            case 1 -> new int[i];
            default -> new byte[2 * i];
          };
    }
  }
}
