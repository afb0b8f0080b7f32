package dev.linger.agent.chains.roots;

import dev.linger.agent.entry.Entry;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.source.FrameTable;
import dev.linger.agent.source.Stacks;
import dev.linger.events.heap.Threads;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The stacks of the application's threads. They are taken one at a time, so the application is
 * never paused as a whole.
 */
public final class ThreadDump implements Threads {
  private static final long PATIENCE_NANOS = 500_000_000;

  private final JvmRoots roots;
  private final FrameTable names = new FrameTable();
  private final Map<List<String>, List<String>> stacks = new HashMap<>();

  public ThreadDump(JvmRoots roots) {
    this.roots = roots;
  }

  /** As many platform threads as there is time for. */
  @Override
  public List<Entry> ofPlatform() {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    List<Entry> entries = new ArrayList<>();
    int[] stateAndFrames = new int[1 + DEPTH];
    for (Thread thread : ProfilerThread.liveThreads()) {
      int depth =
          thread instanceof ProfilerThread || System.nanoTime() - deadline > 0
              ? 0
              : take(thread, stateAndFrames);
      if (depth > 0) {
        entries.add(
            new Entry(
                thread,
                thread.getName(),
                Activity.of(stateAndFrames[0]),
                shared(names.frames(Arrays.copyOfRange(stateAndFrames, 1, 1 + depth), depth))));
      }
    }
    return entries;
  }

  /** The class of virtual threads is the JDK's and final, so its methods can be trusted. */
  @Override
  public Entry ofVirtual(Object virtual) {
    Thread thread = (Thread) virtual;
    List<String> frames = new ArrayList<>();
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frames.size() < DEPTH) {
        frames.add(Stacks.frame(frame));
      }
    }
    return new Entry(
        thread,
        thread.getName(),
        thread.getState() == Thread.State.RUNNABLE ? Activity.RUNS : Activity.WAITS,
        shared(frames));
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void visitLocals(List<Entry> few, BiConsumer<Entry, Object> visitor) {
    roots.visitLocalsOf(
        Lists.map(few, entry -> (Thread) entry.thread()),
        (kind, description, value, thread) ->
            Lists.first(few, entry -> entry.thread() == thread)
                .ifPresent(entry -> visitor.accept(entry, value)));
  }

  private List<String> shared(List<String> stack) {
    return stacks.computeIfAbsent(stack, first -> first);
  }

  /** Writes a thread's state and the ids of its frames, and tells how many frames. */
  private static native int take(Thread thread, int[] stateAndFrames);
}
