package dev.linger.it.offheap;

import dev.linger.LeakProfiler;
import dev.linger.NativeMemory;
import dev.linger.programs.hostile.Hazards;
import dev.linger.programs.offheap.Workshop.Way;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Prints what a library can see of the hooks and of the allocator, and dumps as it goes. */
final class HookedState {
  static final int LARGE = 48 << 20;

  private HookedState() {}

  public static void main(String[] args) throws Exception {
    Hazards.fragment(20_000);
    long large = Way.MALLOC.allocate(LARGE);
    if (Runtime.version().feature() >= 21) {
      Runnable keep = HookedState::keepOnVirtualThread;
      ((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, keep))
          .join();
    }
    NativeMemory.statistics(NativeMemory.Scale.KB);
    System.out.println("running=" + Hazards.hookedFunctions());

    // The first reading of a profile comes at once.
    LeakProfiler.dump(Path.of("stacks.jfr"));
    LeakProfiler.stop();
    LeakProfiler.start();
    NativeMemory.statistics(NativeMemory.Scale.KB);
    long[] allocator = Hazards.mallinfo();
    LeakProfiler.dump(Path.of("pools.jfr"));
    System.out.println("inUse=" + allocator[0]);
    System.out.println("free=" + allocator[1]);

    LeakProfiler.stop();
    for (int i = 0; i < 1000 && !Hazards.hookedFunctions().isEmpty(); i++) {
      Thread.sleep(10);
    }
    System.out.println("stopped=" + Hazards.hookedFunctions());
    Way.MALLOC.release(large, LARGE);
  }

  private static void keepOnVirtualThread() {
    NativeMemory.statistics(NativeMemory.Scale.KB);
    for (int i = 0; i < 100; i++) {
      Way.NEW.allocate(100_000);
      // A hook waits only briefly for its stack, so one stall could cost a whole burst theirs.
      LockSupport.parkNanos(10_000_000);
    }
  }
}
