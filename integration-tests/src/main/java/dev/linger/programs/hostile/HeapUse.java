package dev.linger.programs.hostile;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Uses the heap in ways that leave no room for anything to be kept longer. Takes one of them. */
public final class HeapUse {
  /** What it does. */
  public enum Way {
    /** Drops an index and builds the next, in a heap that has room for only one. */
    REBUILT_INDEX(HeapUse::rebuildIndex),
    /** Makes trees that die young, in which any node leads to all the others. */
    LINKED_GARBAGE(HeapUse::makeLinkedGarbage),
    LARGE_GARBAGE(HeapUse::makeLargeGarbage),
    /** Turns over a cache that takes four fifths of the heap. */
    NEARLY_FULL(HeapUse::turnCacheOver),
    /** Fills the heap to the last byte, keeps it so for a while, and carries on. */
    FULL(HeapUse::fillAndRecover);

    @SuppressWarnings("ImmutableEnumChecker")
    private final Measured.Work work;

    Way(Measured.Work work) {
      this.work = work;
    }
  }

  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int BYTES_PER_ENTRY = 88;

  static volatile @Nullable Object kept;

  @SuppressWarnings("UnusedVariable") // Only the collector reads its fields.
  private static final class Node {
    final @Nullable Node parent;
    final Node[] children;
    final byte[] text = new byte[100];

    Node(@Nullable Node parent, int depth) {
      this.parent = parent;
      children = new Node[depth == 0 ? 0 : 5];
      for (int i = 0; i < children.length; i++) {
        children[i] = new Node(this, depth - 1);
      }
    }
  }

  private HeapUse() {}

  public static void main(String[] arguments) throws Throwable {
    Measured.onceQuiet(Way.valueOf(arguments[0]).work);
  }

  /** It goes on until Linger would have searched a few times. */
  private static void rebuildIndex() {
    for (int round = 0; round < 16; round++) {
      kept = null;
      buildIndex(HEAP * 3 / 5 / BYTES_PER_ENTRY);
    }
  }

  private static void buildIndex(long entries) {
    Map<Long, Long> index = new TreeMap<>();
    kept = index;
    for (long key = 1000; key < entries; key++) {
      index.put(key, key);
    }
  }

  /**
   * A tree takes 3 MB, so if they lasted, a major cycle would be needed for every hundred or so.
   */
  private static void makeLinkedGarbage() {
    for (int i = 0; i < 3_000; i++) {
      kept = new Node(null, 6);
    }
    Measured.expect(majorCycles() < 15);
  }

  private static void makeLargeGarbage() throws InterruptedException {
    for (int i = 0; i < 500; i++) {
      kept = new byte[20 << 20];
      kept = null;
      Thread.sleep(2);
    }
  }

  private static long majorCycles() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .filter(collector -> collector.getName().equals("ZGC Major Cycles"))
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  private static void turnCacheOver() throws InterruptedException {
    byte[][] cache = new byte[(int) (HEAP * 4 / 5 / 1024)][];
    for (int i = 0; i < cache.length + 10_000; i++) {
      cache[i % cache.length] = new byte[1000];
      if (i >= cache.length && i % 20 == 0) {
        kept = new byte[100_000];
        Thread.sleep(5);
      }
    }
  }

  private static void fillAndRecover() throws InterruptedException {
    for (int size = 4096; size > 0; size /= 64) {
      try {
        while (true) {
          Object[] link = new Object[size];
          link[0] = kept;
          kept = link;
        }
      } catch (OutOfMemoryError e) {
        // Smaller links take what is left.
      }
    }
    Thread.sleep(1_500);
    kept = null;
  }
}
