package dev.linger.programs.hardening;

/** Leaks most of a 64 MB heap between two marks, and meanwhile needs no new class itself. */
public final class PlainLeak {
  private static final byte[][] KEPT = new byte[48_000][];

  static volatile Object garbage;

  private static final class Start {}

  private static final class End {}

  private PlainLeak() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.sleep(1);
    garbage = new Start();
    for (int i = 0; i < KEPT.length; i++) {
      KEPT[i] = new byte[1_000];
      garbage = new byte[4_000];
      if (i % 80 == 0) {
        Thread.sleep(10);
      }
    }
    garbage = new End();
  }
}
