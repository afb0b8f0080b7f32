package dev.linger.programs.hardening;

/** Fills the heap to the last byte. */
final class FullHeap {
  private static Object[] chain;

  private FullHeap() {}

  static void fill() {
    for (int size = 4096; size > 0; size /= 64) {
      fill(size);
    }
  }

  private static void fill(int size) {
    try {
      for (int i = 0; i < Integer.MAX_VALUE; i++) {
        Object[] link = new Object[size];
        link[0] = chain;
        chain = link;
      }
    } catch (OutOfMemoryError e) {
      // Smaller links take what is left.
    }
  }

  static void release() {
    chain = null;
  }
}
