package dev.linger.programs.offheap;

import dev.linger.programs.Workload;

/** Scratch blocks from {@code Unsafe}. An early return skips the free for one record in four. */
public final class UnsafeBlocks {
  private UnsafeBlocks() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    RawMemory memory = new RawMemory();
    workload.run(
        step -> {
          for (int i = 0; i < 20; i++) {
            sortRecord(memory, workload.leaks() && i % 4 == 0);
          }
        });
  }

  private static void sortRecord(RawMemory memory, boolean malformed)
      throws ReflectiveOperationException {
    long scratch = memory.allocate(10_000);
    if (malformed) {
      return;
    }
    memory.free(scratch);
  }
}
