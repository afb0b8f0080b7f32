package dev.linger.events.heap;

import java.util.List;
import java.util.function.BiConsumer;

/** The threads of the JVM that a {@link Heap} belongs to. */
public interface Threads {
  /** So many of a stack's innermost frames are kept. */
  int DEPTH = 64;

  /** What a thread does. One that waits without end is the likeliest to be stuck. */
  enum Activity {
    WAITS,
    SLEEPS,
    RUNS;

    private static final int WAITING = 0x80;
    private static final int WITH_TIMEOUT = 0x20;
    private static final int BLOCKED = 0x400;

    /** Takes the bits of a thread's state, as JVMTI defines them. */
    public static Activity of(int state) {
      return (state & (WAITING | BLOCKED)) == 0
          ? RUNS
          : (state & WITH_TIMEOUT) == 0 ? WAITS : SLEEPS;
    }
  }

  /** One thread, with its innermost frame first. */
  record Entry(Object thread, String name, Activity activity, List<String> stack) {}

  /** The application's platform threads that are in Java code. */
  List<Entry> ofPlatform();

  Entry ofVirtual(Object thread);

  /** Visits the local variables of a few platform threads. That may pause the application. */
  void visitLocals(List<Entry> few, BiConsumer<Entry, Object> visitor);
}
