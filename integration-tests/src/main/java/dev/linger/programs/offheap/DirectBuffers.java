package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** A home-made pool of direct buffers, which are handed back but never handed out again. */
public final class DirectBuffers {
  private static final Deque<ByteBuffer> SPARE = new ArrayDeque<>();

  private DirectBuffers() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 2; i++) {
            boolean reuse = !workload.leaks() && SPARE.size() >= 50;
            SPARE.addLast(reuse ? SPARE.removeFirst() : newBuffer());
          }
        });
  }

  private static ByteBuffer newBuffer() {
    return ByteBuffer.allocateDirect(25_000);
  }
}
