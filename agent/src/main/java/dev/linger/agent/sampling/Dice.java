package dev.linger.agent.sampling;

import dev.linger.agent.host.SplitMix;

/** The same as {@link SplitMix}. */
public final class Dice {
  private Dice() {}

  public static long mix(long value) {
    return SplitMix.mix(value);
  }

  public static double uniform(long seed) {
    return SplitMix.uniform(seed);
  }
}
