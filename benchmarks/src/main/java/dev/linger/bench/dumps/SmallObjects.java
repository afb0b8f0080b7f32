package dev.linger.bench.dumps;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Fills a map with five small objects for each entry, in no order, and waits to be dumped. */
public final class SmallObjects {
  /** What an entry takes in a dump. */
  static final int BYTES_PER_ENTRY = 212;

  static final Map<Long, Order> ORDERS = new HashMap<>();

  enum Status {
    OPEN,
    PAID
  }

  record Order(String number, Status status) {}

  private SmallObjects() {}

  public static void main(String[] arguments) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (long i = Long.parseLong(arguments[0]); i > 0; i--) {
      ORDERS.put(random.nextLong(), new Order("no. " + i, i % 10 == 0 ? Status.OPEN : Status.PAID));
    }
    System.out.println("ready");
    System.in.read();
  }
}
