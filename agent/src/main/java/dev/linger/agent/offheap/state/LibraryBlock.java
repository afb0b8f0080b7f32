package dev.linger.agent.offheap.state;

import dev.linger.agent.offheap.intake.NativeSample;
import dev.linger.agent.offheap.state.HookTable.Entry;
import dev.linger.agent.offheap.state.HookTable.Kind;
import java.util.ArrayList;
import java.util.List;

/** A sampled block, mapping or descriptor of a native library that has not been released. */
final class LibraryBlock {
  private static final int NEIGHBOUR = 3;
  private static final int UNRELATED = Integer.MAX_VALUE;

  // Samples thin out as they age, so the same time is this long, or this share of the age.
  private static final long SAME_TIME_MILLIS = 100;
  private static final long AGES_PER_SAME_TIME = 20;

  final NativeSample sample;
  final Kind kind;
  final long address;
  long size;
  double residentShare = 1;

  final long caller;
  private final String frame;
  private final String thread;
  private final boolean onJavaThread;

  final boolean hasOwnStack;

  /** Whether it has borrowed the stack of a block from the same native code. */
  private boolean hasCallersStack;

  /** The time between its birth and that of the block whose stack it has borrowed. */
  private long lenderGap = Long.MAX_VALUE;

  /** Takes an entry whose stack is empty if stacks are not wanted, and its caller with the name. */
  LibraryBlock(Entry entry, long caller, String frame, long now) {
    this.kind = entry.kind();
    this.address = entry.address();
    this.size = entry.size();
    this.caller = caller;
    this.frame = frame;
    this.thread = entry.thread();
    this.onJavaThread = entry.onJavaThread();
    this.hasOwnStack = !entry.frames().isEmpty();
    List<String> stack = new ArrayList<>(List.of(frame));
    stack.addAll(entry.frames());
    HookTable.Resource resource = kind.resource();
    sample =
        new NativeSample(
            resource.category,
            resource == HookTable.Resource.MEMORY
                ? NativeFrames.library(frame)
                : kind.descriptorType,
            size,
            (double) entry.weight(),
            Math.max(0, now - entry.ageMillis()),
            () -> stack,
            thread);
  }

  /** The Java code that asked for it, or nothing on a native thread. */
  String javaCaller() {
    return onJavaThread ? sample.site().family() : "";
  }

  /**
   * Gives it the stack of another live block, if it is a Java thread's and has none of its own. The
   * thread may have been in a critical downcall, or the stack was not taken in time. Among the
   * blocks of the same native code, the one that is closest in age has most likely lasted for the
   * same reason. Code that runs only in critical downcalls has no such block. It goes with what its
   * thread took from the same library at about the same time, which on a busy machine has borrowed
   * its own stack.
   *
   * @return false if it still needs one
   */
  boolean borrowStack(Iterable<LibraryBlock> live, long now) {
    if (hasOwnStack || !onJavaThread) {
      return true;
    }
    LibraryBlock best = null;
    int bestDistance = UNRELATED - 1;
    long bestGap = Long.MAX_VALUE;
    for (LibraryBlock other : live) {
      long gap = Math.abs(other.sample.bornAt() - sample.bornAt());
      boolean sameTime =
          gap <= Math.max(SAME_TIME_MILLIS, (now - sample.bornAt()) / AGES_PER_SAME_TIME);
      int distance = other.kind == kind ? distanceTo(other, sameTime) : UNRELATED;
      boolean lends = other.hasOwnStack || (other.hasCallersStack && distance == NEIGHBOUR);
      if (lends && (distance < bestDistance || (distance == bestDistance && gap < bestGap))) {
        best = other;
        bestDistance = distance;
        bestGap = gap;
      }
    }
    if (best != null) {
      sample.moveToSiteOf(best.sample);
      hasCallersStack = bestDistance < NEIGHBOUR;
      lenderGap = bestGap;
    }
    return best != null;
  }

  boolean hasCallersStack() {
    return hasCallersStack;
  }

  /**
   * Whether its code should have a stack taken. Many libraries call {@code malloc} in one place
   * only, so a stack from another time may be that of quite another Java method.
   */
  boolean lacksRecentStack() {
    return onJavaThread && !hasOwnStack && lenderGap > SAME_TIME_MILLIS;
  }

  private int distanceTo(LibraryBlock other, boolean sameTime) {
    if (caller == other.caller) {
      return thread.equals(other.thread) ? 0 : 1;
    }
    if (!thread.equals(other.thread)) {
      return UNRELATED;
    }
    if (frame.equals(other.frame)) {
      return 2;
    }
    return sameTime && sample.site().type().equals(other.sample.site().type())
        ? NEIGHBOUR
        : UNRELATED;
  }
}
