package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.Map;

/** Loads a large index during its first second, and never adds to it. */
public final class StartupData {
  private static final Map<Integer, int[]> INDEX = new HashMap<>();

  private StartupData() {}

  public static void main(String[] args) throws Exception {
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < 200 && step < Workload.STEPS_PER_SECOND; i++) {
                INDEX.put(INDEX.size(), new int[500]);
              }
            });
  }
}
