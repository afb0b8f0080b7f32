package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A leak that an orderly shutdown hides: a hook empties the registry. */
public final class ClearedAtExit {
  private static final Map<Integer, byte[]> CHANNELS = new ConcurrentHashMap<>();

  private ClearedAtExit() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Runtime.getRuntime().addShutdownHook(new Thread(CHANNELS::clear));
    workload.run(
        step -> {
          for (int id = 10 * step; id < 10 * step + 10; id++) {
            connect(id);
            if (!workload.leaks()) {
              CHANNELS.remove(id - 100);
            }
          }
        });
  }

  private static void connect(int id) {
    CHANNELS.put(id, new byte[4_000]);
  }
}
