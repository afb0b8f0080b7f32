package dev.linger.programs.offheap;

import com.sun.jna.Memory;
import dev.linger.programs.Workload;

/** Native memory that nobody closes, and that JNA's cleaner frees after each collection. */
public final class CleanedMemory {
  private CleanedMemory() {}

  public static void main(String[] args) throws Exception {
    new Workload(args).run(step -> new Memory(50_000).clear());
  }
}
