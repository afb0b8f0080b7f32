package dev.linger.events.verdict.common;

import java.util.List;
import java.util.Locale;

/** Sizes and times as people read them. A megabyte is 1,048,576 bytes, as in {@code -Xmx}. */
public final class Units {
  private static final List<String> SIZES = List.of("B", "KB", "MB", "GB", "TB");

  private Units() {}

  public static String bytes(double bytes) {
    int unit = 0;
    double value = bytes;
    while (Math.abs(value) >= 1000 && unit < SIZES.size() - 1) {
      value /= 1024;
      unit++;
    }
    return number(value, unit > 0) + " " + SIZES.get(unit);
  }

  public static String duration(long millis) {
    double seconds = (double) millis / 1000;
    if (seconds < 120) {
      return number(seconds, true) + " s";
    }
    if (seconds < 120 * 60) {
      return number(seconds / 60, true) + " min";
    }
    return seconds < 48 * 3600
        ? number(seconds / 3600, true) + " h"
        : number(seconds / 86_400, true) + " days";
  }

  private static String number(double value, boolean fraction) {
    // With no locale, the agent leaves the application's locale providers uninitialised.
    return String.format(
        (Locale) null, fraction && Math.abs(value) < 9.95 ? "%.1f" : "%.0f", value);
  }
}
