package dev.linger.programs.offheap;

import dev.linger.NativeMemory;
import dev.linger.programs.Workload;

/**
 * A binding to a native library reports its memory through the API. A counter plays the library.
 */
public final class Textures {
  private static final int SIZE = 25_000;
  private static long nextAddress = 1L << 40;

  private Textures() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 4; i++) {
            long texture = upload();
            if (!workload.leaks() || i % 2 == 0) {
              NativeMemory.freeing(texture);
            }
          }
        });
  }

  private static long upload() {
    nextAddress += SIZE;
    NativeMemory.allocated(nextAddress, SIZE, "texture");
    return nextAddress;
  }
}
