package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Makes large arrays that die at once, and counts the old collections that they cause. */
public final class ShortLivedGiants {
  static volatile Object last;

  private ShortLivedGiants() {}

  public static void main(String[] arguments) throws InterruptedException {
    allocate(300);
    long before = oldCollections();
    allocate(1_000);
    System.out.println("oldCollections=" + (oldCollections() - before));
    System.out.println("running=" + LeakProfiler.isRunning());
  }

  private static void allocate(int arrays) throws InterruptedException {
    for (int i = 0; i < arrays; i++) {
      last = new byte[16 << 20];
      last = null;
      Thread.sleep(2);
    }
  }

  private static long oldCollections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> collector.getName().equals("ZGC Major Cycles"))
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
