package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;

/** Grows all the time, but only softly: the JVM takes the memory back when it needs it. */
public final class SoftCache {
  private static final Map<Integer, SoftReference<byte[]>> IMAGES = new HashMap<>();

  private SoftCache() {}

  public static void main(String[] args) throws Exception {
    new Workload(args)
        .run(
            step -> {
              IMAGES.values().removeIf(image -> image.refersTo(null));
              for (int i = 0; i < 4; i++) {
                IMAGES.put(4 * step + i, new SoftReference<>(new byte[12_000]));
              }
            });
  }
}
