package dev.linger.programs.hardening;

import java.nio.ByteBuffer;

/**
 * Allocates a direct buffer deep in its stack, in a heap that has no room for that stack's trace.
 */
public final class NoRoomForAStack {
  private static final int BYTES = 8 << 20;

  /** A trace takes some 20 bytes for each frame. */
  private static final int DEPTH = 1_000;

  @SuppressWarnings("UnusedVariable") // Only the collector reads it.
  private static byte[] room = new byte[8 << 10];

  private static ByteBuffer kept;

  private NoRoomForAStack() {}

  public static void main(String[] arguments) {
    // Links this call while there is room.
    kept = ByteBuffer.allocateDirect(1);
    FullHeap.fill();
    room = null;
    try {
      allocateBelow(DEPTH);
    } catch (OutOfMemoryError e) {
      // Another thread has taken the room.
    }
    FullHeap.release();
    System.out.println("kept=" + kept.capacity());
    Witness.testify();
  }

  private static void allocateBelow(int frames) {
    if (frames > 0) {
      allocateBelow(frames - 1);
    } else {
      kept = ByteBuffer.allocateDirect(BYTES);
    }
  }
}
