package dev.linger.agent.host;

import java.util.regex.Pattern;

/** Keeps the application's names from breaking a line or steering a terminal. */
public final class Printable {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private Printable() {}

  public static String of(String text) {
    return CONTROL.matcher(text).replaceAll("?");
  }
}
