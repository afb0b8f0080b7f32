package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.util.ArrayDeque;
import java.util.Deque;

/** A cache of native blocks fills to 30 MB, and then replaces its oldest with each new one. */
public final class NativeCache {
  private static final int BLOCKS = 1_500;
  private static final int SIZE = 20_000;

  private NativeCache() {}

  public static void main(String[] args) throws Exception {
    Deque<Long> cache = new ArrayDeque<>();
    new Workload(args)
        .run(
            step -> {
              for (int i = 0; i < 10; i++) {
                if (cache.size() == BLOCKS) {
                  Workshop.Way.NEW.release(cache.remove(), SIZE);
                }
                cache.add(Workshop.Way.NEW.allocate(SIZE));
              }
            });
  }
}
