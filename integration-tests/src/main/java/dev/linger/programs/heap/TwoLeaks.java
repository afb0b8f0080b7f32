package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Two unrelated leaks at once, one twice as fast as the other. */
public final class TwoLeaks {
  private static final Map<Integer, int[]> THUMBNAILS = new HashMap<>();
  private static final List<char[]> QUERIES = new ArrayList<>();

  private TwoLeaks() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 10; i++) {
            render(10 * step + i);
            search();
          }
          if (!workload.leaks()) {
            THUMBNAILS.clear();
            QUERIES.clear();
          }
        });
  }

  private static void render(int image) {
    THUMBNAILS.put(image, new int[1_000]);
  }

  private static void search() {
    QUERIES.add(new char[1_000]);
  }
}
