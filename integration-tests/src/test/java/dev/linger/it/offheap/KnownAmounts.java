package dev.linger.it.offheap;

import dev.linger.LeakProfiler;
import dev.linger.NativeMemory;
import dev.linger.programs.offheap.Workshop;
import dev.linger.programs.offheap.Workshop.Way;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** Keeps known amounts of native memory, each under a new profile that it then dumps. */
final class KnownAmounts {
  static final int THREADS = 16;
  static final int BLOCKS = 1_000;
  static final int SMALL = 2_048;
  static final int LARGE = 1 << 20;
  static final int KEPT_OF_EACH_WAY = 4;

  private static final List<Object> KEPT = new ArrayList<>();

  private KnownAmounts() {}

  private interface Work {
    void run() throws InterruptedException;
  }

  public static void main(String[] args) throws InterruptedException {
    // The library is older than every profile, and than the agent if that is attached.
    Way.MALLOC.release(Way.MALLOC.allocate(SMALL), SMALL);
    measure("native-threads", () -> Workshop.keepOnThreads(THREADS, BLOCKS, SMALL));
    measure("java-threads", KnownAmounts::keepOnJavaThreads);
    measure("ways", KnownAmounts::keepInEveryWay);
    measure("elsewhere", KnownAmounts::keepWhatCountsElsewhere);
  }

  private static void measure(String name, Work work) throws InterruptedException {
    LeakProfiler.stop();
    LeakProfiler.start();
    // A query waits for the tracker's worker, which installs the hooks.
    NativeMemory.statistics(NativeMemory.Scale.KB);
    work.run();
    LeakProfiler.dump(Path.of(name + ".jfr"));
  }

  private static void keepOnJavaThreads() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      threads.add(new Thread(KnownAmounts::keepSmallBlocks));
      threads.get(i).start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void keepSmallBlocks() {
    for (int i = 0; i < BLOCKS; i++) {
      Way.NEW.allocate(SMALL);
      Way.MALLOC.release(Way.MALLOC.allocate(SMALL / 2), SMALL / 2);
    }
  }

  private static void keepInEveryWay() throws InterruptedException {
    for (Way way : Way.values()) {
      Thread thread =
          new Thread(
              () -> {
                long[] freed = new long[KEPT_OF_EACH_WAY];
                for (int i = 0; i < KEPT_OF_EACH_WAY; i++) {
                  way.allocate(LARGE);
                  freed[i] = way.allocate(LARGE);
                }
                for (long block : freed) {
                  way.release(block, LARGE);
                }
              },
              way.name());
      thread.start();
      thread.join();
    }
    Workshop.openAndCloseUnseen(50);
  }

  private static void keepWhatCountsElsewhere() {
    for (int i = 0; i < 20; i++) {
      NativeMemory.allocated(Way.MALLOC.allocate(LARGE), LARGE, "reported");
      KEPT.add(new Deflater());
      KEPT.add(java.nio.ByteBuffer.allocateDirect(LARGE));
    }
  }
}
