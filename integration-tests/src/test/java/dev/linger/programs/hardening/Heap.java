package dev.linger.programs.hardening;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.util.Collection;

/** What programs need to know about their own heap. */
final class Heap {
  private Heap() {}

  /** The pause lets the agent drop what the first collection has cleared. */
  static long liveBytes() throws InterruptedException {
    System.gc();
    Thread.sleep(500);
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }

  /** How many of the objects are left after up to ten seconds of collections. */
  static long survivors(Collection<? extends Reference<?>> references) throws InterruptedException {
    long left = references.size();
    for (int i = 0; i < 40 && left > 0; i++) {
      System.gc();
      Thread.sleep(250);
      left = references.stream().filter(reference -> !reference.refersTo(null)).count();
    }
    return left;
  }
}
