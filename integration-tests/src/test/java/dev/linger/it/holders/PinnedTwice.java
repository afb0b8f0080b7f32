package dev.linger.it.holders;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.List;

/** Leaks orders that a thread local and a field both keep, each through an object of its own. */
@SuppressWarnings("UnusedVariable") // Only the search reads these fields.
public final class PinnedTwice {
  private static final ThreadLocal<Trail> TRAIL = ThreadLocal.withInitial(Trail::new);
  private static final List<Receipt> RECEIPTS = new ArrayList<>();

  private record Order(List<Object> lines) {}

  private record Receipt(Order order) {}

  @SuppressWarnings("serial")
  private static final class Trail extends ArrayList<Order> {}

  private PinnedTwice() {}

  public static void main(String[] args) throws Exception {
    new Workload("leak")
        .run(
            step -> {
              for (int i = 0; i < 25; i++) {
                Order order = new Order(List.of(new long[248]));
                TRAIL.get().add(order);
                RECEIPTS.add(new Receipt(order));
              }
            });
    // A thread that has ended has no thread locals.
    System.exit(0);
  }
}
