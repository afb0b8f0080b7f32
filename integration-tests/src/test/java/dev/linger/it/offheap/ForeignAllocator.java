package dev.linger.it.offheap;

import dev.linger.NativeMemory;
import dev.linger.programs.hostile.Hazards;

/** Loads a library that frees to another allocator than the rest of the process. */
final class ForeignAllocator {
  private ForeignAllocator() {}

  public static void main(String[] args) {
    Hazards.fragment(1);
    print("before");
    Hazards.load(Hazards.LIBRARY.resolveSibling("libcopies.so").toString(), true);
    print("after");
  }

  /** A query waits for the tracker's worker, which looks at every library. */
  private static void print(String moment) {
    NativeMemory.summary(NativeMemory.Scale.KB);
    System.out.println(moment + "=" + Hazards.hookedFunctions());
  }
}
