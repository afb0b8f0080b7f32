package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.List;

/** Collects rows for 1.6 s, writes them out and starts again. It ends in the middle of a batch. */
public final class ReleasedBatches {
  private static final List<byte[]> BATCH = new ArrayList<>();

  private ReleasedBatches() {}

  public static void main(String[] args) throws Exception {
    new Workload(args)
        .run(
            step -> {
              if (step % 160 == 0) {
                BATCH.clear();
              }
              for (int i = 0; i < 100; i++) {
                BATCH.add(new byte[2_000]);
              }
            });
  }
}
