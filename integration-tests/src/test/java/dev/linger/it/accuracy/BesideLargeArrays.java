package dev.linger.it.accuracy;

import java.util.Random;

/** Keeps small objects, and between them drops four times their bytes in large arrays. */
final class BesideLargeArrays {
  private static final int ROUNDS = 3_000;
  private static final int SMALL_BYTES = 256;
  private static final int SMALL_PER_ROUND = 256;
  private static final byte[][] KEPT = new byte[ROUNDS * SMALL_PER_ROUND][];

  static volatile Object dropped;

  private BesideLargeArrays() {}

  public static void main(String[] arguments) {
    Random sizes = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      dropped = new byte[200_000 + sizes.nextInt(100_000)];
      keepSmall(round * SMALL_PER_ROUND);
    }
    System.out.println("kept=" + (long) KEPT.length * SMALL_BYTES);
  }

  private static void keepSmall(int from) {
    for (int i = from; i < from + SMALL_PER_ROUND; i++) {
      KEPT[i] = new byte[SMALL_BYTES - 16];
    }
  }
}
