package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;

/** Queue backlog: every job is done in the end, but they arrive faster than they leave. */
public final class Backlog {
  private static final Queue<Job> JOBS = new LinkedBlockingQueue<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Job(byte[] payload) {}

  private Backlog() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    int capacity = workload.leaks() ? 20 : 40;
    workload.run(
        step -> {
          for (int i = 0; i < capacity; i++) {
            JOBS.poll();
          }
          for (int i = 0; i < 40; i++) {
            submit();
          }
        });
  }

  private static void submit() {
    JOBS.add(new Job(new byte[2_000]));
  }
}
