package dev.linger.programs.hardening;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.zip.Inflater;

/** Frees its native blocks while its heap is full to the last byte, which takes no heap. */
public final class FreesWhenFull {
  private static final int MOST_COLLECTIONS = 100;

  private FreesWhenFull() {}

  public static void main(String[] arguments) {
    Inflater[] streams = new Inflater[2_000];
    Arrays.setAll(streams, i -> new Inflater());
    GarbageCollectorMXBean[] collectors =
        ManagementFactory.getGarbageCollectorMXBeans().toArray(GarbageCollectorMXBean[]::new);
    // Links these calls while there is room.
    new Inflater().end();
    var unused = collections(collectors);

    FullHeap.fill();
    long before = collections(collectors);
    long added = 0;
    for (int i = 0; i < streams.length && added < MOST_COLLECTIONS; i++) {
      streams[i].end();
      added = collections(collectors) - before;
    }
    FullHeap.release();
    System.out.println("collections=" + added);
  }

  private static long collections(GarbageCollectorMXBean[] collectors) {
    long sum = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      sum += collector.getCollectionCount();
    }
    return sum;
  }
}
