package dev.linger.agent.sampling;

/** Patterns of class names, in which a star stands for the part that varies. */
final class NamePattern {
  /** A run of this many hexadecimal digits is a number, even if it starts with letters. */
  private static final int HASH_LENGTH = 6;

  private NamePattern() {}

  /** A name without its numbers, and without the address that a hidden class's name ends in. */
  static String of(String name) {
    int end = name.indexOf('/') < 0 ? name.length() : name.indexOf('/');
    StringBuilder pattern = new StringBuilder(end);
    for (int start = 0; start < end; ) {
      int stop = start;
      boolean hasDigit = false;
      while (stop < end && isHex(name.charAt(stop))) {
        hasDigit |= name.charAt(stop++) <= '9';
      }
      stop = Math.max(stop, start + 1);
      for (int i = start; i < stop; i++) {
        char next = name.charAt(i);
        append(pattern, hasDigit && (next <= '9' || stop - start >= HASH_LENGTH) ? '*' : next);
      }
      start = stop;
    }
    return pattern.toString();
  }

  /** A pattern that covers both: what they start with and end with. */
  static String join(String one, String other) {
    if (one.equals(other)) {
      return one;
    }
    int shorter = Math.min(one.length(), other.length());
    int head = 0;
    while (head < shorter && one.charAt(head) == other.charAt(head) && one.charAt(head) != '*') {
      head++;
    }
    int tail = 0;
    while (tail < shorter - head
        && one.charAt(one.length() - 1 - tail) == other.charAt(other.length() - 1 - tail)
        && one.charAt(one.length() - 1 - tail) != '*') {
      tail++;
    }
    return new StringBuilder()
        .append(one, 0, head)
        .append('*')
        .append(one, one.length() - tail, one.length())
        .toString();
  }

  private static boolean isHex(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
  }

  private static void append(StringBuilder pattern, char next) {
    if (next != '*' || pattern.isEmpty() || pattern.charAt(pattern.length() - 1) != '*') {
      pattern.append(next);
    }
  }
}
