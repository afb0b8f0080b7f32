package dev.linger.programs.offheap;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.linger.programs.Workload;

/** Takes a buffer through JNA for each text, and forgets it when the text is returned early. */
public final class JnaStrings {
  private static final int SIZE = 4_000;

  private JnaStrings() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    Native.free(Native.malloc(SIZE));
    workload.run(
        step -> {
          for (int i = 0; i < 30; i++) {
            describe(i, workload.leaks() && i % 3 == 0);
          }
        });
  }

  private static void describe(int number, boolean returnsEarly) {
    long buffer = Native.malloc(SIZE);
    new Pointer(buffer).setString(0, "item " + number);
    if (!returnsEarly) {
      Native.free(buffer);
    }
  }
}
