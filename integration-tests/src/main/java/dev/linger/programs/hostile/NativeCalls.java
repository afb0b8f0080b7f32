package dev.linger.programs.hostile;

import static dev.linger.programs.hostile.Measured.expect;

import java.util.concurrent.locks.LockSupport;

/** Calls the C library from places where a hook can do next to nothing. Takes one of them. */
public final class NativeCalls {
  /** Where the calls come from. */
  public enum Place {
    /** A C++ initialiser, while one thread waits for the linker's lock and another for a pause. */
    LINKER_LOCK(NativeCalls::underTheLinkersLock),
    /** A critical region, while virtual threads need a collection in order to yield. */
    CRITICAL_REGION(NativeCalls::inCriticalRegions),
    SIGNAL_HANDLER(() -> Hazards.allocateUnderSignals(10_000)),
    FIBER(() -> Hazards.allocateOnFiber(2048)),
    FORKED_CHILD(NativeCalls::inChildren),
    /** A library that binds to the C library's allocator, although another is preloaded. */
    DEEP_BINDING(() -> inLibrary(true, "measure_blocks")),
    /** A library that binds to a preloaded allocator, although {@code dlsym} does not find that. */
    LAZY_BINDING(() -> inLibrary(false, "free_copies")),
    MANY_MAPPINGS(() -> Hazards.mapAndUnmap(300_000)),
    FRAGMENTED_ARENA(NativeCalls::inFragmentedArena),
    /** It hangs by itself, to show what a watchdog says. */
    DEADLOCK(Hazards::deadlock);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Measured.Work work;

    Place(Measured.Work work) {
      this.work = work;
    }
  }

  private NativeCalls() {}

  public static void main(String[] arguments) throws Throwable {
    Hazards.allocateAndFree(1);
    Measured.onceQuiet(Place.valueOf(arguments[0]).work);
  }

  private static void underTheLinkersLock() {
    var unused = Hazards.isInitialising();
    whileInitialising(0, Hazards::linkLate);
    whileInitialising(100, System::gc);
    Hazards.load(Hazards.LIBRARY.resolveSibling("libslowstart.so").toString(), false);
  }

  private static void whileInitialising(long afterMillis, Measured.Work work) {
    Measured.inBackground(
        () -> {
          while (!Hazards.isInitialising()) {
            LockSupport.parkNanos(1_000_000);
          }
          Thread.sleep(afterMillis);
          work.run();
        });
  }

  private static void inCriticalRegions() throws ReflectiveOperationException {
    yieldDeepAndBeginAgain();
    for (int i = 0; i < 30; i++) {
      Hazards.allocateInCriticalRegion(new byte[10]);
    }
  }

  private static void yieldDeepAndBeginAgain() throws ReflectiveOperationException {
    Measured.onVirtualThread(
        () -> {
          yieldAt(500);
          yieldDeepAndBeginAgain();
        });
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private static void yieldAt(int depth) {
    if (depth > 0) {
      yieldAt(depth - 1);
    } else {
      Thread.yield();
    }
  }

  private static void inChildren() throws Exception {
    Measured.inBackground(
        () -> {
          for (int i = 0; i < 100_000; i++) {
            Hazards.allocateAndFree(1 << 20);
          }
        });
    for (int i = 0; i < 50; i++) {
      expect(Hazards.allocateInChild() == 7);
      expect(new ProcessBuilder("true").start().waitFor() == 0);
    }
  }

  /** Linking a native method makes Linger look at new libraries. */
  private static void inLibrary(boolean deepBind, String function) {
    long library =
        Hazards.load(Hazards.LIBRARY.resolveSibling("libcopies.so").toString(), deepBind);
    Hazards.call(library, function);
  }

  private static void inFragmentedArena() throws InterruptedException {
    Hazards.fragment(2_000_000);
    for (int i = 0; i < 1_500; i++) {
      // The first calls sort the free blocks, with or without an agent.
      if (i < 300) {
        Hazards.allocateAndFree(4000);
      } else {
        Measured.timed(() -> Hazards.allocateAndFree(4000));
        Thread.sleep(1);
      }
    }
  }
}
