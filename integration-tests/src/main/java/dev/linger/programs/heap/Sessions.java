package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.Map;

/** A tenth of all sessions are never closed. They come from the same site as those that are. */
public final class Sessions {
  private static final int PER_STEP = 100;
  private static final Map<Integer, Session> OPEN = new HashMap<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Session(byte[] buffer) {}

  private Sessions() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int id = PER_STEP * step; id < PER_STEP * (step + 1); id++) {
            open(id);
            int finished = id - 3 * PER_STEP;
            if (!workload.leaks() || finished % 10 != 0) {
              OPEN.remove(finished);
            }
          }
        });
  }

  private static void open(int id) {
    OPEN.put(id, new Session(new byte[4_000]));
  }
}
