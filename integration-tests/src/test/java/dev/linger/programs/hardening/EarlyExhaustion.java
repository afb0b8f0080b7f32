package dev.linger.programs.hardening;

import java.util.stream.Stream;

/** Fills the heap to the last byte soon after it starts, holds it so, and then carries on. */
public final class EarlyExhaustion {
  private record Outcome(String state) {}

  private EarlyExhaustion() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread.sleep(Long.parseLong(arguments[0]));
    FullHeap.fill();
    Thread.sleep(600);
    FullHeap.release();
    // These need JDK classes that a dump needs too.
    Stream.of(new Outcome("recovered")).map("outcome=%s"::formatted).forEach(System.out::println);
  }
}
