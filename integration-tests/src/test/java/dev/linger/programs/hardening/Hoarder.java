package dev.linger.programs.hardening;

import java.util.ArrayList;
import java.util.List;

/** Leaks for seven seconds, beside a bounded cache and plain garbage. Needs only java.base. */
public final class Hoarder {
  private static final List<byte[]> KEPT = new ArrayList<>();
  private static final byte[][] CACHE = new byte[4_000][];
  static volatile Object garbage;

  private Hoarder() {}

  public static void main(String[] arguments) throws InterruptedException {
    for (int tick = 0; tick < 700; tick++) {
      for (int i = 0; i < 60; i++) {
        hoard();
        CACHE[(tick * 60 + i) % CACHE.length] = new byte[1_000];
        garbage = new long[2_000];
      }
      Thread.sleep(10);
    }
    System.out.println("kept=" + KEPT.size() * 1_024L);
  }

  private static void hoard() {
    KEPT.add(new byte[1_008]);
  }
}
