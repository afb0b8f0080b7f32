package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Local variable: a worker's endless loop remembers every message in a set of its own. */
public final class WorkerLocal {
  private static final BlockingQueue<Integer> INBOX = new LinkedBlockingQueue<>();

  private WorkerLocal() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Workload.daemon(() -> consume(workload.leaks())).start();
    workload.run(INBOX::put);
  }

  private static void consume(boolean leaks) {
    Set<String> seen = new HashSet<>();
    try {
      while (true) {
        int batch = INBOX.take();
        for (int i = 0; i < 40; i++) {
          seen.add(decode(batch, i));
        }
        if (!leaks && seen.size() > 400) {
          seen.clear();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String decode(int batch, int index) {
    return batch + "/" + index + "-".repeat(900);
  }
}
