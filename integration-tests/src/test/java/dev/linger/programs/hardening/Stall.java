package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/**
 * Freezes a thread inside the profiler, as a debugger or a starved container can, and then asks for
 * a dump and exits. Needs {@code Thread.suspend}, which works up to JDK 19.
 */
public final class Stall {
  static volatile Object last;

  private Stall() {}

  public static void main(String[] arguments) throws Exception {
    LeakProfiler.start();
    Thread victim = new Thread(Stall::allocate);
    victim.setDaemon(true);
    victim.start();
    Thread.sleep(1_000);
    int depth = 0;
    // The deeper the thread is, the more it holds. Settle for less only after many tries.
    for (int tries = 0; depth < Math.max(1, 4 - tries / 500); tries++) {
      Thread.class.getMethod("resume").invoke(victim);
      Thread.sleep(1);
      Thread.class.getMethod("suspend").invoke(victim);
      depth = framesInEngine(victim);
    }
    System.out.println("stalled=" + victim.getStackTrace()[0]);
    FutureTask<Void> dump = new FutureTask<>(() -> LeakProfiler.dump(Path.of("stall.jfr")), null);
    new Thread(dump).start();
    Witness.testify();
    last = ByteBuffer.allocateDirect(1 << 20);
    try {
      dump.get();
      System.out.println("dump=written");
    } catch (ExecutionException e) {
      System.out.println("dump=" + e.getCause());
    }
    System.exit(Obedient.STATUS);
  }

  private static int framesInEngine(Thread thread) {
    return (int)
        Stream.of(thread.getStackTrace())
            .filter(frame -> "dev.linger.engine".equals(frame.getModuleName()))
            .count();
  }

  private static void allocate() {
    while (!Thread.interrupted()) {
      last = new byte[64 << 10];
    }
  }
}
