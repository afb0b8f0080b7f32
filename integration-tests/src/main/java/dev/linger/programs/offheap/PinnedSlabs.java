package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Messages are read into slices of a direct slab, which is replaced when it is used up. A few bytes
 * of a rare message are kept, and unless they are copied they pin their whole slab. Modelled on
 * https://github.com/javaee/grizzly/issues/84.
 */
public final class PinnedSlabs {
  private static final int SLAB = 256 * 1024;
  private static final int MESSAGE = 1_024;
  private static final int PEER_ID = 16;
  private static final int PER_STEP = 100;
  private static final List<ByteBuffer> PEERS = new ArrayList<>();
  private static ByteBuffer slab = ByteBuffer.allocate(0);

  private PinnedSlabs() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int number = PER_STEP * step; number < PER_STEP * (step + 1); number++) {
            ByteBuffer message = carve().putInt(0, number);
            // About every other slab holds a greeting from a new peer.
            if (number % 500 == 0) {
              ByteBuffer id = message.slice(0, PEER_ID);
              PEERS.add(workload.leaks() ? id : ByteBuffer.allocate(PEER_ID).put(id).flip());
            }
          }
        });
  }

  private static ByteBuffer carve() {
    if (slab.remaining() < MESSAGE) {
      slab = ByteBuffer.allocateDirect(SLAB);
    }
    ByteBuffer slice = slab.slice(slab.position(), MESSAGE);
    slab.position(slab.position() + MESSAGE);
    return slice;
  }
}
