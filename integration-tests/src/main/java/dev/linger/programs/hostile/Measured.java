package dev.linger.programs.hostile;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import dev.linger.LeakProfiler;
import dev.linger.it.harness.StallMeter;
import dev.linger.programs.Workload;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Runs a hostile program's work, and prints its CPU time, its longest stall and {@code done}. */
final class Measured {
  private static final OperatingSystemMXBean SYSTEM =
      (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
  private static final long QUIET_MILLIS = 100;

  private static final StallMeter STALLS = new StallMeter();

  interface Work {
    void run() throws Throwable;
  }

  private Measured() {}

  /** Waits first until the JVM and any agent have finished starting. */
  static void onceQuiet(Work work) throws Throwable {
    for (long before = Long.MIN_VALUE, now;
        (now = cpuMillis()) > before + QUIET_MILLIS / 5;
        before = now) {
      Thread.sleep(QUIET_MILLIS);
    }
    atOnce(work);
  }

  /** It halts, so that threads of the work need not end. */
  static void atOnce(Work work) throws Throwable {
    STALLS.start();
    long before = cpuMillis();
    work.run();
    Duration longest = STALLS.stop();
    System.out.println("cpuMillis=" + (cpuMillis() - before));
    System.out.println("stallMillis=" + longest.toMillis());
    System.out.println("done");
    Runtime.getRuntime().halt(0);
  }

  /** Counts a call as a stall, where it can be held up without the whole JVM stopping. */
  static void timed(Runnable call) {
    long start = System.nanoTime();
    call.run();
    STALLS.note(System.nanoTime() - start);
  }

  /** A failure ends the program. */
  static Thread inBackground(Work work) {
    Thread thread = Workload.daemon(failing(work));
    thread.start();
    return thread;
  }

  static Thread onVirtualThread(Work work) throws ReflectiveOperationException {
    Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
    return (Thread) start.invoke(null, failing(work));
  }

  static void collectOften() {
    inBackground(
        () -> {
          while (true) {
            System.gc();
            LockSupport.parkNanos(10_000_000);
          }
        });
  }

  /**
   * Has Linger search the heap and write a recording, if it is there. That must leave escape
   * analysis on.
   */
  static void dumpIfWatched() {
    if (Class.forName(Object.class.getModule(), "java.lang.LingerHook") != null) {
      LeakProfiler.dump(Path.of("requested.jfr"));
      expect(escapeAnalysis().equals("true"));
    }
  }

  private static String escapeAnalysis() {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .getVMOption("DoEscapeAnalysis")
        .getValue();
  }

  static void expect(boolean condition) {
    if (!condition) {
      throw new AssertionError("the program did not get what it gets without an agent");
    }
  }

  private static Runnable failing(Work work) {
    return () -> {
      try {
        work.run();
      } catch (Throwable e) {
        e.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    };
  }

  private static long cpuMillis() {
    return SYSTEM.getProcessCpuTime() / 1_000_000;
  }
}
