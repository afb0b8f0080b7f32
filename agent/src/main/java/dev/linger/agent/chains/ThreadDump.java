package dev.linger.agent.chains;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.source.FrameTable;
import dev.linger.agent.source.Stacks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The stacks of the application's threads. They are taken one at a time, so the application is
 * never paused as a whole.
 */
final class ThreadDump {
  private static final int DEPTH = 64;
  private static final long PATIENCE_NANOS = 500_000_000;

  // Bits of a thread's state in JVMTI.
  private static final int WAITING = 0x80;
  private static final int WITH_TIMEOUT = 0x20;
  private static final int BLOCKED = 0x400;

  private final FrameTable names = new FrameTable();
  private final Map<List<String>, List<String>> stacks = new HashMap<>();

  /** What a thread does. One that waits without end is the likeliest to be stuck. */
  enum Activity {
    WAITS,
    SLEEPS,
    RUNS
  }

  record Entry(Thread thread, Activity activity, List<String> stack) {}

  /** As many platform threads as there is time for. */
  List<Entry> ofPlatformThreads() {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    List<Entry> entries = new ArrayList<>();
    int[] stateAndFrames = new int[1 + DEPTH];
    for (Thread thread : ProfilerThread.liveThreads()) {
      int depth =
          thread instanceof ProfilerThread || System.nanoTime() - deadline > 0
              ? 0
              : take(thread, stateAndFrames);
      if (depth > 0) {
        int state = stateAndFrames[0];
        entries.add(
            new Entry(
                thread,
                (state & (WAITING | BLOCKED)) == 0
                    ? Activity.RUNS
                    : (state & WITH_TIMEOUT) == 0 ? Activity.WAITS : Activity.SLEEPS,
                shared(names.frames(Arrays.copyOfRange(stateAndFrames, 1, 1 + depth), depth))));
      }
    }
    return entries;
  }

  /** The class of virtual threads is the JDK's and final, so its methods can be trusted. */
  Entry ofVirtual(Thread thread) {
    List<String> frames = new ArrayList<>();
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frames.size() < DEPTH) {
        frames.add(Stacks.frame(frame));
      }
    }
    return new Entry(
        thread,
        thread.getState() == Thread.State.RUNNABLE ? Activity.RUNS : Activity.WAITS,
        shared(frames));
  }

  private List<String> shared(List<String> stack) {
    return stacks.computeIfAbsent(stack, first -> first);
  }

  /** Writes a thread's state and the ids of its frames, and tells how many frames. */
  private static native int take(Thread thread, int[] stateAndFrames);
}
