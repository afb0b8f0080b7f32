package dev.linger.programs.hardening;

import java.util.stream.Stream;

/** Fills the heap to the last byte soon after it starts, holds it so, and then carries on. */
public final class EarlyExhaustion {
  private static Object[] chain;

  private record Outcome(String state) {}

  private EarlyExhaustion() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.sleep(Long.parseLong(arguments[0]));
    for (int size = 4096; size > 0; size /= 64) {
      fill(size);
    }
    Thread.sleep(600);
    chain = null;
    // These need JDK classes that a dump needs too.
    Stream.of(new Outcome("recovered")).map("outcome=%s"::formatted).forEach(System.out::println);
  }

  private static void fill(int size) {
    try {
      for (int i = 0; i < Integer.MAX_VALUE; i++) {
        Object[] link = new Object[size];
        link[0] = chain;
        chain = link;
      }
    } catch (OutOfMemoryError e) {
      // Smaller links take what is left.
    }
  }
}
