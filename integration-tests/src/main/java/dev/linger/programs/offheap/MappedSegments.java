package dev.linger.programs.offheap;

import dev.linger.programs.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;

/** A log that maps one segment of its file after another, and keeps them all. */
public final class MappedSegments {
  private static final int SEGMENT = 48 * 1024;
  private static final Deque<ByteBuffer> SEGMENTS = new ArrayDeque<>();

  private MappedSegments() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    try (FileChannel log =
        FileChannel.open(
            Files.createTempFile("segments", ".log"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      workload.run(
          step -> {
            SEGMENTS.addLast(roll(log, step).put(new byte[SEGMENT]));
            if (!workload.leaks() && SEGMENTS.size() > 10) {
              SEGMENTS.removeFirst();
            }
          });
    }
  }

  private static ByteBuffer roll(FileChannel log, long segment) throws IOException {
    return log.map(FileChannel.MapMode.READ_WRITE, segment * SEGMENT, SEGMENT);
  }
}
