package dev.linger.analyzer.format;

import java.util.regex.Pattern;

/** Text for a terminal. All of it passes through here, so only Linger's own escapes get out. */
public enum Ink {
  PLAIN,
  COLOUR;

  /** Controls, line separators, marks that reorder text, and halves of surrogate pairs. */
  private static final Pattern ACTIVE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

  /** Spells out the characters that a terminal would act on, as Java source does. */
  public static String inert(String text) {
    return ACTIVE
        .matcher(text)
        .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)));
  }

  String strong(String text) {
    return paint("1", text);
  }

  String faint(String text) {
    return paint("2", text);
  }

  String bad(String text) {
    return paint("1;31", text);
  }

  String good(String text) {
    return paint("1;32", text);
  }

  String unsure(String text) {
    return paint("1;33", text);
  }

  private String paint(String code, String text) {
    return this == PLAIN ? inert(text) : "\033[" + code + "m" + inert(text) + "\033[0m";
  }
}
