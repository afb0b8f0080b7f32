package dev.linger.it.offheap;

import dev.linger.programs.Workload;
import dev.linger.programs.offheap.Workshop;
import dev.linger.programs.offheap.Workshop.Way;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Keeps a thousand results of a library, and frees the others where no hook sees it. */
final class LookedUpFree {
  static final int KEPT = 1_000;
  static final int MEAN_SIZE = 10_000;

  private LookedUpFree() {}

  public static void main(String[] args) throws Exception {
    Random random = new Random(1);
    List<Long> results = new ArrayList<>();
    new Workload("fixed")
        .run(
            step -> {
              for (int i = 0; i < 20; i++) {
                results.add(Way.MALLOC.allocate(1 + random.nextInt(2 * MEAN_SIZE)));
                if (results.size() > KEPT) {
                  Workshop.freeUnseen(results.remove(random.nextInt(KEPT)));
                }
              }
            });
  }
}
