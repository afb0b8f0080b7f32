package dev.linger.agent.source.bytecode;

import dev.linger.agent.source.Survivor;
import dev.linger.hook.HookAllocation;
import java.util.BitSet;
import java.util.function.IntPredicate;

/**
 * Switches off hook points that are hot and make only garbage, and wakes them again. Each flip
 * throws away the compiled code that inlined the point, so flips come in rare batches.
 */
final class QuietPoints {
  /** Below this, a point's hook costs too little to matter. */
  private static final double HOT_OBJECTS_PER_SECOND = 10_000;

  /** A batch costs much compilation, so it must spare at least this many calls of the hook. */
  private static final double WORTH_A_BATCH = 250_000;

  /** The dead samples that a point needs to call for a batch, and to go along with one. */
  private static final int LEAST_DEATHS = 8;

  private static final int LEAST_DEATHS_TO_FOLLOW = 3;

  private static final long LEAST_GARBAGE_ONLY_MILLIS = 5_000;
  private static final long MOST_GARBAGE_ONLY_MILLIS = 300_000;

  /** A survivor younger than this may just be work in flight. */
  private static final long LASTING_MILLIS = 1_500;

  private static final long SHORTEST_GAP = 2_000;
  private static final long LONGEST_GAP = 60_000;
  private static final long ROTATION_MILLIS = 300_000;
  private static final int ROTATION_PARTS = 4;

  /** Flips one point's switch. */
  interface Switches {
    void flip(int point, boolean on);
  }

  private final Switches switches;
  private final BitSet quiet = new BitSet();
  private final BitSet everQuiet = new BitSet();
  private final byte[] deaths = new byte[HookAllocation.POINTS];
  private final long[] hotSince = new long[HookAllocation.POINTS];
  private long nextBatch = LEAST_GARBAGE_ONLY_MILLIS;
  private long gap = SHORTEST_GAP;
  private int rotations;

  QuietPoints(Switches switches) {
    this.switches = switches;
  }

  int count() {
    return quiet.cardinality();
  }

  boolean wasEverQuiet(int point) {
    return point >= 0 && everQuiet.get(point);
  }

  void diedYoung(int point) {
    if (deaths[point] < LEAST_DEATHS) {
      deaths[point]++;
    }
  }

  void review(long now, Throttle throttle, Iterable<? extends Survivor> survivors) {
    if (now >= (rotations + 1L) * ROTATION_MILLIS) {
      int part = rotations++ % ROTATION_PARTS;
      wake(now, point -> point % ROTATION_PARTS == part);
    }
    BitSet garbageOnly = new BitSet();
    for (int point = 0; point < HookAllocation.POINTS; point++) {
      double rate = throttle.objectsPerSecond(point);
      if (rate < HOT_OBJECTS_PER_SECOND / 100) {
        hotSince[point] = now;
      } else if (rate >= HOT_OBJECTS_PER_SECOND
          && deaths[point] >= LEAST_DEATHS_TO_FOLLOW
          && !quiet.get(point)) {
        garbageOnly.set(point);
      }
    }
    if (now < nextBatch || garbageOnly.isEmpty()) {
      return;
    }
    long memory = Math.max(LEAST_GARBAGE_ONLY_MILLIS, Math.min(MOST_GARBAGE_ONLY_MILLIS, now / 4));
    for (Survivor sample : survivors) {
      long age = now - sample.bornAt();
      if (age >= LASTING_MILLIS && age <= memory && !sample.isMissed()) {
        garbageOnly.clear(sample.origin());
      }
    }
    BitSet ready = new BitSet();
    double proven = 0;
    // Points that will soon be ready are worth waiting for, or their methods are compiled twice.
    double awaited = 0;
    for (int point = -1; (point = garbageOnly.nextSetBit(point + 1)) >= 0; ) {
      ready.set(point, now - hotSince[point] >= LEAST_GARBAGE_ONLY_MILLIS);
      proven +=
          ready.get(point) && deaths[point] >= LEAST_DEATHS ? throttle.objectsPerSecond(point) : 0;
      awaited += throttle.objectsPerSecond(point);
    }
    if (proven >= Math.max(WORTH_A_BATCH, awaited / 2)) {
      for (int point = -1; (point = ready.nextSetBit(point + 1)) >= 0; ) {
        switches.flip(point, false);
        quiet.set(point);
        everQuiet.set(point);
      }
      nextBatch = now + gap;
      gap = Math.min(LONGEST_GAP, gap * 2);
    }
  }

  void wake(long now, IntPredicate which) {
    for (int point = -1; (point = quiet.nextSetBit(point + 1)) >= 0; ) {
      if (which.test(point)) {
        switches.flip(point, true);
        quiet.clear(point);
        deaths[point] = 0;
        hotSince[point] = now;
        gap = SHORTEST_GAP;
      }
    }
  }
}
