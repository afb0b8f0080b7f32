package dev.linger.programs.healthy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.linger.programs.Workload;
import java.time.Duration;

/** A Caffeine cache whose entries expire after a second and a half. */
public final class TtlCache {
  private static final Cache<Integer, byte[]> TOKENS =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMillis(1_500)).build();

  private TtlCache() {}

  public static void main(String[] args) throws Exception {
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < 50; i++) {
                TOKENS.put(50 * step + i, new byte[2_000]);
              }
            });
  }
}
