package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** A full LRU cache that turns over: its survivors are always recent, as a leak's are. */
public final class LruCache {
  private static final Map<Integer, byte[]> TILES = new LinkedHashMap<>(16, 0.75f, true);

  private LruCache() {}

  public static void main(String[] args) throws Exception {
    Random viewers = new Random(1);
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < 60; i++) {
                TILES.computeIfAbsent(viewers.nextInt(100_000), tile -> new byte[3_000]);
                if (TILES.size() > 8_000) {
                  TILES.remove(TILES.keySet().iterator().next());
                }
              }
            });
  }
}
