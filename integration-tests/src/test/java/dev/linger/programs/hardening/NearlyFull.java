package dev.linger.programs.hardening;

import java.util.Arrays;

/** Turns over a cache of so many megabytes, which leaves little of the heap free. */
public final class NearlyFull {
  static volatile Object garbage;

  private NearlyFull() {}

  public static void main(String[] arguments) throws InterruptedException {
    byte[][] cache = new byte[Integer.parseInt(arguments[0]) * 1024][];
    Arrays.setAll(cache, i -> new byte[1000]);
    for (int step = 0; step < 1_000; step++) {
      for (int i = 0; i < 20; i++) {
        cache[(step * 20 + i) * 31 % cache.length] = new byte[1000];
        garbage = new byte[5_000];
      }
      Thread.sleep(4);
    }
    System.out.println("entries=" + cache.length);
  }
}
