package dev.linger.bench.nativescale;

import dev.linger.LeakProfiler;
import dev.linger.NativeMemory;
import dev.linger.programs.Gauges;
import dev.linger.programs.offheap.RawMemory;
import java.nio.file.Path;

/** Allocates many small native blocks, then frees them, and prints what that cost. */
public final class ManyBlocks {
  static final int BLOCK_BYTES = 64;

  private ManyBlocks() {}

  /** Takes the number of blocks, and under the agent the path of a recording to make of them. */
  public static void main(String[] args) throws Exception {
    long[] blocks = new long[Integer.parseInt(args[0])];
    boolean tracked = args.length > 1;
    RawMemory memory = new RawMemory();
    if (tracked) {
      LeakProfiler.start();
    }
    for (int i = 0; i < 50_000; i++) {
      memory.free(memory.allocate(BLOCK_BYTES));
    }
    awaitTracker(tracked);
    long offHeap = Gauges.nmtOther();
    long heap = Gauges.liveHeap();

    long start = System.nanoTime();
    for (int i = 0; i < blocks.length; i++) {
      blocks[i] = memory.allocate(BLOCK_BYTES);
    }
    awaitTracker(tracked);
    System.out.println("allocateNanos=" + (System.nanoTime() - start));
    long payload = (long) BLOCK_BYTES * blocks.length;
    System.out.println(
        "extraBytes=" + (Gauges.liveHeap() - heap + Gauges.nmtOther() - offHeap - payload));
    if (tracked) {
      LeakProfiler.dump(Path.of(args[1]));
    }

    start = System.nanoTime();
    for (long block : blocks) {
      memory.free(block);
    }
    awaitTracker(tracked);
    System.out.println("freeNanos=" + (System.nanoTime() - start));
  }

  /** A query waits until every record is merged, and throws if the tracker has shut itself down. */
  private static void awaitTracker(boolean tracked) {
    if (tracked) {
      NativeMemory.summary(NativeMemory.Scale.KB);
    }
  }
}
