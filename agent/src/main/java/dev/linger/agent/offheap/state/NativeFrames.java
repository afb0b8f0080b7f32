package dev.linger.agent.offheap.state;

import java.util.HashMap;
import java.util.Map;

/** Names addresses in native code as {@code library!symbol}, the same in every run. */
final class NativeFrames {
  private static final int MOST_NAMES = 512;
  private static final int LONGEST_SYMBOL = 120;

  /** No version of a library has as many digits in a row, but the name of a temporary file does. */
  private static final int RANDOM_DIGITS = 6;

  private final HookTable table;
  private final Map<Long, String> names = new HashMap<>();

  NativeFrames(HookTable table) {
    this.table = table;
  }

  String of(long address) {
    if (names.size() >= MOST_NAMES) {
      names.clear();
    }
    return names.computeIfAbsent(address, caller -> tidy(table.describe(caller)));
  }

  /** Another library may have taken the addresses of one that was unloaded. */
  void clear() {
    names.clear();
  }

  static String library(String frame) {
    return frame.substring(0, frame.indexOf('!'));
  }

  static String tidy(String described) {
    int mark = described.indexOf('!');
    String library = mark <= 0 ? "(unknown library)" : described.substring(0, mark);
    String symbol = withoutArguments(described.substring(mark + 1));
    return withoutRandomPart(library)
        + "!"
        + (symbol.isEmpty() ? "?" : symbol.substring(0, Math.min(symbol.length(), LONGEST_SYMBOL)));
  }

  /** Puts a star for all from the first long number to the last, which covers a UUID too. */
  private static String withoutRandomPart(String library) {
    int from = -1;
    int to = -1;
    int start = 0;
    boolean hasDigit = false;
    for (int i = 0; i < library.length(); i++) {
      int digit = Character.digit(library.charAt(i), 16);
      hasDigit = digit >= 0 && (hasDigit || digit < 10);
      if (digit < 0) {
        start = i + 1;
      } else if (hasDigit && i + 1 - start >= RANDOM_DIGITS) {
        from = from < 0 ? start : from;
        to = i + 1;
      }
    }
    return from < 0 ? library : library.substring(0, from) + "*" + library.substring(to);
  }

  /** Drops a C++ function's parameters and template arguments. */
  private static String withoutArguments(String symbol) {
    StringBuilder name = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < symbol.length() && (depth > 0 || symbol.charAt(i) != '('); i++) {
      char next = symbol.charAt(i);
      if (next == '<') {
        depth++;
      } else if (next == '>' && depth > 0) {
        depth--;
      } else if (depth == 0) {
        name.append(next);
      }
    }
    return name.toString();
  }
}
