package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** A cache without a bound over a finite set of keys: it fills ever more slowly, then stops. */
public final class FilledCache {
  private static final Map<Integer, byte[]> PRODUCTS = new HashMap<>();

  private FilledCache() {}

  public static void main(String[] args) throws Exception {
    Random customers = new Random(1);
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < 100; i++) {
                PRODUCTS.computeIfAbsent(customers.nextInt(10_000), id -> new byte[3_000]);
              }
            });
  }
}
