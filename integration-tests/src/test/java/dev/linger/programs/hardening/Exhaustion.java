package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.nio.ByteBuffer;

/** Runs out of stack or heap again and again, in code that allocates, and recovers. */
public final class Exhaustion {
  static volatile Object last;

  /** Its methods need a JDK class that the agent needs too, and so could break. */
  private record Tally(int recoveries) {}

  private Exhaustion() {}

  public static void main(String[] arguments) throws InterruptedException {
    LeakProfiler.start();
    boolean stack = arguments[0].equals("stack");
    int recoveries = 0;
    for (int round = 0; round < (stack ? 40 : 5); round++) {
      try {
        if (stack) {
          descend(round);
        } else {
          fill();
        }
      } catch (StackOverflowError | OutOfMemoryError e) {
        last = null;
        recoveries++;
      }
    }
    System.out.println("recoveries=" + recoveries);
    System.out.println("afterwards=" + new Tally(recoveries));
    System.gc();
    Thread.sleep(500);
    Witness.testify();
  }

  /** The padding moves the place in the hook at which the stack ends. */
  @SuppressWarnings("InfiniteRecursion")
  private static int descend(int padding) {
    if (padding == 0) {
      last = new byte[16 << 10];
      last = ByteBuffer.allocateDirect(16);
    }
    return descend(Math.max(0, padding - 1)) + 1;
  }

  private static void fill() {
    Object[] chain = null;
    for (int i = 0; i < Integer.MAX_VALUE; i++) {
      chain = new Object[] {chain, new byte[200]};
    }
    last = chain;
  }
}
