package dev.linger.it.explain;

import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Makes the catalogue's mistakes, or their near misses, and ends. It needs JDK 22 or later. */
public final class Mistakes {
  private Mistakes() {}

  static void waitForGood() {
    while (true) {
      LockSupport.park();
    }
  }

  /** Takes whether to make the near misses, and the jar of a JDBC driver. */
  public static void main(String[] arguments) throws Exception {
    boolean near = Boolean.parseBoolean(arguments[0]);
    new NativeMistakes(near).make();
    new HeapMistakes(near).make(Path.of(arguments[1]));
    Actors.start(/* blocked= */ !near);
    System.exit(0);
  }
}
