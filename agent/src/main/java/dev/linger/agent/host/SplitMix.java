package dev.linger.agent.host;

/** Random numbers without shared state, for hooks. */
public final class SplitMix {
  /**
   * The step of the generator's state: 2^64 divided by the golden ratio. It also spreads hashes.
   */
  public static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;

  private SplitMix() {}

  /** Scrambles a number, with SplitMix64's finaliser. */
  public static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }

  /** A number in (0, 1] that looks independent for different seeds. */
  public static double uniform(long seed) {
    return (double) ((mix(seed) >>> 11) + 1) * 0x1p-53;
  }
}
