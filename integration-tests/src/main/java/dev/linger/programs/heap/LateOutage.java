package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.List;

/** Late: all is well until a mail server goes down half-way, and letters pile up from then on. */
public final class LateOutage {
  private static final List<byte[]> UNSENT = new ArrayList<>();

  private LateOutage() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 40; i++) {
            UNSENT.add(compose());
          }
          if (!workload.leaks() || step < workload.steps() / 2) {
            UNSENT.clear();
          }
        });
  }

  private static byte[] compose() {
    return new byte[2_000];
  }
}
