package dev.linger.programs.heap;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.linger.programs.Workload;

/** A Caffeine cache that was built without a maximum size. */
public final class UnboundedCache {
  private static Cache<Integer, byte[]> pages = Caffeine.newBuilder().build();

  private UnboundedCache() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    if (!workload.leaks()) {
      pages = Caffeine.newBuilder().maximumSize(1_000).build();
    }
    workload.run(
        step -> {
          for (int i = 0; i < 20; i++) {
            pages.put(20 * step + i, renderPage());
          }
        });
  }

  private static byte[] renderPage() {
    return new byte[2_000];
  }
}
