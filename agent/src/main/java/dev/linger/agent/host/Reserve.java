package dev.linger.agent.host;

import org.jspecify.annotations.Nullable;

/**
 * Heap that is set aside for the last recording. In a heap that is full to the last byte, the JVM
 * cannot even make the thread that runs its exit.
 */
public final class Reserve {
  static final long MOST = 4 << 20;
  private static final int SHARE = 64;

  /** A smaller one would free no room that a dump could work in. */
  private static final long LEAST = 2 << 20;

  /** Leaves room for the header, or G1 would take one more region. */
  private static final int HEADER = 64;

  @SuppressWarnings("UnusedVariable") // Only the collector reads it.
  private volatile byte @Nullable [] bytes;

  /** Sets it aside, unless the heap is too small to spare it. */
  public void take() {
    long size = Math.min(MOST, Runtime.getRuntime().maxMemory() / SHARE);
    bytes = size < LEAST ? null : new byte[(int) size - HEADER];
  }

  /** Any thread may call this, and it allocates nothing. */
  public void release() {
    bytes = null;
  }
}
