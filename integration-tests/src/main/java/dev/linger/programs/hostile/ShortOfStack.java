package dev.linger.programs.hostile;

import java.util.List;

/** Loads classes with next to no stack left. The JDK complains if an agent's transformer runs. */
public final class ShortOfStack {
  private static final List<String> CLASSES =
      List.of("BitSet", "Timer", "Scanner", "Currency", "Stack", "TreeSet", "UUID", "Observable");

  private static int loaded;

  private ShortOfStack() {}

  public static void main(String[] arguments) throws Throwable {
    String[] names = CLASSES.stream().map("java.util."::concat).toArray(String[]::new);
    Class.forName("java.util.Date", false, null);
    Measured.onceQuiet(() -> descend(names));
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void descend(String[] names) throws ClassNotFoundException {
    try {
      descend(names);
    } catch (StackOverflowError e) {
      for (; loaded < names.length; loaded++) {
        Class.forName(names[loaded], false, null);
      }
    }
  }
}
