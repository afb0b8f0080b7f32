package dev.linger.it.harness;

import java.util.Locale;

/** How much the build tests. The Maven profiles {@code ci} and {@code slow} choose it. */
public enum Tier {
  DEFAULT,
  CI,
  SLOW;

  public static Tier current() {
    return valueOf(System.getProperty("linger.tier", "default").toUpperCase(Locale.ROOT));
  }
}
