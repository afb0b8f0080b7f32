package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Steady: a cache whose key has no {@code equals}, so that every look-up adds an entry. */
public final class IdentityKeys {
  private static final Map<Object, double[]> PRICES = new HashMap<>();

  private IdentityKeys() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int product = 0; product < 200; product++) {
            Object key = workload.leaks() ? new AtomicInteger(product) : Integer.valueOf(product);
            PRICES.computeIfAbsent(key, IdentityKeys::quote);
          }
        });
  }

  private static double[] quote(Object product) {
    return new double[16];
  }
}
