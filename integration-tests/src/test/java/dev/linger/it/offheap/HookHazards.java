package dev.linger.it.offheap;

import dev.linger.LeakProfiler;
import dev.linger.NativeMemory;
import dev.linger.programs.Workload;
import dev.linger.programs.offheap.Workshop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Allocates wherever a hook could go wrong, and loads and unloads a library, while the profiler is
 * stopped and started and the heap is collected. It frees all of that, and at the end keeps one
 * block from a library that it has just loaded.
 */
final class HookHazards {
  static final int KEPT = 5 << 20;

  private static volatile boolean done;

  private HookHazards() {}

  public static void main(String[] args) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool(Workload::daemon);
    List<Future<Integer>> results = new ArrayList<>();
    for (Runnable hazard :
        List.<Runnable>of(
            () -> Workshop.churnInCriticalRegion(new byte[1_000]),
            () -> expect(Workshop.churnInChild() == 7),
            () -> expect(Workshop.failsToAllocate(1L << 60)),
            HookHazards::churnWithExceptionPending,
            HookHazards::churnAsAThreadEnds,
            HookHazards::reloadPlugin,
            HookHazards::reloadPlugin)) {
      results.add(threads.submit(() -> repeat(hazard)));
    }
    for (int round = Integer.parseInt(args[0]); round > 0; round--) {
      LeakProfiler.stop();
      System.gc();
      LeakProfiler.start();
      NativeMemory.detail(NativeMemory.Scale.KB);
      Thread.sleep(50);
    }
    done = true;
    int fewest = Integer.MAX_VALUE;
    for (Future<Integer> result : results) {
      fewest = Math.min(fewest, result.get());
    }
    System.out.println("fewestRepeats=" + fewest);

    long plugin = Workshop.load(Workshop.PLUGIN.toString());
    NativeMemory.summary(NativeMemory.Scale.KB);
    Workshop.callPlugin(plugin, KEPT);
    LeakProfiler.dump(Path.of("end.jfr"));
  }

  private static int repeat(Runnable hazard) throws InterruptedException {
    int repeats = 0;
    for (; !done; repeats++) {
      hazard.run();
      Thread.sleep(1);
    }
    return repeats;
  }

  private static void churnWithExceptionPending() {
    try {
      Workshop.churnAndThrow();
    } catch (ArithmeticException expected) {
      return;
    }
    expect(false);
  }

  private static void churnAsAThreadEnds() {
    new Thread(Workshop::churnAtThreadExit).start();
  }

  private static void reloadPlugin() {
    long plugin = Workshop.load(Workshop.PLUGIN.toString());
    Workshop.callPlugin(plugin, 0);
    Workshop.unload(plugin);
  }

  private static void expect(boolean condition) {
    if (!condition) {
      throw new AssertionError("native code did not behave as it does without hooks");
    }
  }
}
