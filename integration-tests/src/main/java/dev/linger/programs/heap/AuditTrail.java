package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.ArrayDeque;
import java.util.Deque;

/** Slow: under a hundredth of what the program allocates stays, in small objects. */
public final class AuditTrail {
  private static final Deque<Entry> TRAIL = new ArrayDeque<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(int step, byte[] digest) {}

  private AuditTrail() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 30; i++) {
            audit(step);
            if (!workload.leaks() && TRAIL.size() > 1_000) {
              TRAIL.removeFirst();
            }
          }
        });
  }

  private static void audit(int step) {
    TRAIL.addLast(new Entry(step, new byte[256]));
  }
}
