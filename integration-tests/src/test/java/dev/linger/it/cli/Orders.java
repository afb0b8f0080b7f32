package dev.linger.it.cli;

import java.util.ArrayList;
import java.util.List;

/** Leaks into one list from two sites, one of which lies below a deep stack. */
final class Orders {
  private static final List<Object> KEPT = new ArrayList<>();
  private static final int DEPTH = 55;

  private Orders() {}

  public static void main(String[] arguments) throws InterruptedException {
    for (int i = 0; i < 700; i++) {
      route(DEPTH);
      keepAudit();
      if (i % 100 == 0) {
        System.gc();
      }
      Thread.sleep(8);
    }
  }

  private static void route(int depth) {
    if (depth > 0) {
      route(depth - 1);
    } else {
      keepTheReceiptOfAnOrder();
    }
  }

  private static void keepTheReceiptOfAnOrder() {
    for (int i = 0; i < 12; i++) {
      KEPT.add(new byte[4_000]);
    }
  }

  private static void keepAudit() {
    for (int i = 0; i < 4; i++) {
      KEPT.add(new long[500]);
    }
  }
}
