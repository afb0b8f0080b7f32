package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.List;

/** Local variable of {@code main}: the leak is gone as soon as the program returns or throws. */
public final class MainLocal {
  private MainLocal() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    List<long[]> results = new ArrayList<>();
    workload.run(
        step -> {
          for (int i = 0; i < 25; i++) {
            results.add(simulate());
          }
          if (!workload.leaks()) {
            results.clear();
          }
        });
    System.out.println("results=" + results.size());
  }

  private static long[] simulate() {
    return new long[248];
  }
}
