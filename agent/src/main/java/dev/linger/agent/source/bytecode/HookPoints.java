package dev.linger.agent.source.bytecode;

import dev.linger.agent.host.SplitMix;
import dev.linger.hook.HookAllocation;

/** Assigns hook points to switches, the same way in every run and on every retransformation. */
final class HookPoints {
  /** The switches below this belong to the JDK's own machinery. */
  private static final int JDK_INTERNAL_POINTS = HookAllocation.POINTS / 8;

  private HookPoints() {}

  static int of(String owner, int hash) {
    int mixed = (int) ((hash * SplitMix.GOLDEN_GAMMA) >>> 33);
    boolean inJdkInternals =
        owner.startsWith("java/lang/")
            || owner.startsWith("jdk/internal/")
            || owner.startsWith("sun/")
            || owner.startsWith("java/util/concurrent/");
    return inJdkInternals
        ? mixed % JDK_INTERNAL_POINTS
        : JDK_INTERNAL_POINTS + mixed % (HookAllocation.POINTS - JDK_INTERNAL_POINTS);
  }

  /** Whether a point may lie inside class loading, linking or a lock's implementation. */
  static boolean isInJdkInternals(int point) {
    return point < JDK_INTERNAL_POINTS;
  }
}
