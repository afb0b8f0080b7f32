package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import org.jspecify.annotations.Nullable;

/** Linked list: each edit points to the one before, so the path to the oldest is very long. */
public final class UndoChain {
  private static Edit latest = new Edit(null, new char[0]);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Edit(@Nullable Edit previous, char[] text) {}

  private UndoChain() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          if (!workload.leaks()) {
            latest = new Edit(null, latest.text());
          }
          for (int i = 0; i < 200; i++) {
            edit();
          }
        });
  }

  private static void edit() {
    latest = new Edit(latest, new char[80]);
  }
}
