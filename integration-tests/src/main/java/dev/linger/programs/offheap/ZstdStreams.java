package dev.linger.programs.offheap;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.linger.programs.Workload;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads the start of each compressed message, and does not close the stream. */
public final class ZstdStreams {
  private ZstdStreams() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    byte[] message = Zstd.compress(new byte[2_000]);
    workload.run(
        step -> {
          if (step % 2 == 0) {
            unpack(message, workload.leaks());
          }
        });
  }

  private static void unpack(byte[] message, boolean leaks) throws IOException {
    InputStream in = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(message));
    if (in.read() != 0) {
      throw new IllegalStateException("the message is damaged");
    }
    if (!leaks) {
      in.close();
    }
  }
}
