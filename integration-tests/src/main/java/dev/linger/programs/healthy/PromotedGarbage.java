package dev.linger.programs.healthy;

import dev.linger.programs.Workload;

/**
 * Uploads that live just long enough to be promoted. Run with a low tenuring threshold, the old
 * generation fills with dead objects that no young collection clears.
 */
public final class PromotedGarbage {
  private static final byte[][] UPLOADS = new byte[3_000][];

  private PromotedGarbage() {}

  public static void main(String[] args) throws Exception {
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < 50; i++) {
                UPLOADS[(50 * step + i) % UPLOADS.length] = new byte[3_000];
              }
            });
  }
}
