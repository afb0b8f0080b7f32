package dev.linger.programs.hardening;

/**
 * Keeps a known amount of memory. A program that ends with this proves that the agent it has
 * mistreated was there, and still samples.
 */
public final class Witness {
  public static final long BYTES = 16 << 20;

  private static final byte[][] KEPT = new byte[16 << 10][];

  private Witness() {}

  public static void main(String[] arguments) {
    testify();
  }

  public static void testify() {
    for (int i = 0; i < KEPT.length; i++) {
      KEPT[i] = new byte[1_008];
    }
    System.out.println("witness=" + KEPT.length);
  }
}
