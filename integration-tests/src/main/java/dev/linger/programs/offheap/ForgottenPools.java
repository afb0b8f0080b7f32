package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads: each report gets a thread pool of its own, which is never shut down. */
public final class ForgottenPools {
  private ForgottenPools() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          if (step % 2 == 0) {
            export(workload.leaks());
          }
        });
  }

  private static void export(boolean leaks) {
    ExecutorService pool = Executors.newFixedThreadPool(1, Workload::daemon);
    pool.execute(Thread::yield);
    if (!leaks) {
      pool.shutdown();
    }
  }
}
