package com.example.servers;

/** Makes the JVM give up what it holds only softly, which {@code jcmd} cannot. */
final class SoftReferences {
  private SoftReferences() {}

  /** Asks for the whole heap. A JVM must clear all soft references before it refuses. */
  static void clear() {
    int longs = Math.toIntExact(Runtime.getRuntime().maxMemory() / Long.BYTES);
    try {
      var unused = new long[longs];
    } catch (OutOfMemoryError expected) {
      return;
    }
    throw new IllegalStateException("the heap had room for an array of its own size");
  }
}
