package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Deflater;

/** Each connection has a {@code Deflater}, and closed connections keep theirs. */
public final class Compressors {
  private static final Map<Integer, Deflater> BY_CONNECTION = new HashMap<>();

  private Compressors() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          if (step % 4 == 0) {
            Deflater deflater = accept(step);
            deflater.setInput(new byte[1_000]);
            deflater.deflate(new byte[100], 0, 100, Deflater.SYNC_FLUSH);
            if (!workload.leaks()) {
              BY_CONNECTION.remove(step);
              deflater.end();
            }
          }
        });
  }

  private static Deflater accept(int connection) {
    return BY_CONNECTION.computeIfAbsent(connection, id -> new Deflater());
  }
}
