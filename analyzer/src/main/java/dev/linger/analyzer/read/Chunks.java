package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import dev.linger.events.verdict.common.Units;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;

/**
 * Reads a recording from a stream. The JDK's parser takes only whole files, and a chunk is a
 * recording in itself, so each one passes through a scratch file. An archive is therefore never
 * unpacked whole, damage costs no earlier chunk, and one file may hold several JVMs.
 */
final class Chunks {
  static final long LARGEST_CHUNK = 2L << 30;

  /** For any chunk, and a second more for each megabyte: many times what a sound one takes. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final int HEADER = 68;
  private static final int MAGIC = 0x464c5200;
  private static final int VERSION_AT = 4;
  private static final int SIZE_AT = 8;
  private static final int POOLS_AT = 16;
  private static final int METADATA_AT = 24;
  private static final int STATE_AT = 64;

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];

  Chunks(InputStream in) {
    this.in = in;
  }

  /**
   * Passes on the next chunk's events, or returns false at the end.
   *
   * @throws Unreadable if the chunk is cut short or damaged
   */
  boolean next(Consumer<RecordedEvent> events) throws IOException {
    try {
      byte[] header = in.readNBytes(HEADER);
      if (header.length == 0) {
        return false;
      }
      long size = sizeOf(ByteBuffer.wrap(header));
      // A JVM that died leaves its last chunk marked as open, and the parser would wait for more.
      header[STATE_AT] = 0;
      Path scratch = scratchFile();
      try {
        copy(header, size, scratch);
        ChunkLinks.check(scratch, HEADER, ByteBuffer.wrap(header).getLong(POOLS_AT));
        ChunkParser.parse(scratch, PATIENCE.plusSeconds(size >> 20), events);
      } finally {
        Files.deleteIfExists(scratch);
      }
      return true;
    } catch (EOFException e) {
      throw new Unreadable("it is cut short");
    }
  }

  private static long sizeOf(ByteBuffer header) throws IOException {
    if (header.limit() < HEADER) {
      throw new EOFException();
    }
    if (header.getInt(0) != MAGIC) {
      throw new Unreadable("it is damaged");
    }
    if (header.getShort(VERSION_AT) != 2) {
      throw new Unreadable("it is in JFR format " + header.getShort(VERSION_AT) + ", not 2");
    }
    long size = header.getLong(SIZE_AT);
    if (size > LARGEST_CHUNK) {
      throw new Unreadable("a chunk is over the limit of " + Units.bytes((double) LARGEST_CHUNK));
    }
    for (int at : new int[] {POOLS_AT, METADATA_AT}) {
      if (header.getLong(at) < HEADER || header.getLong(at) >= size) {
        throw new Unreadable("it is damaged or still being written");
      }
    }
    return size;
  }

  private static Path scratchFile() {
    try {
      return Files.createTempFile("linger", ".jfr");
    } catch (IOException e) {
      throw Refusal.of("cannot make a scratch file in " + System.getProperty("java.io.tmpdir"), e);
    }
  }

  private void copy(byte[] header, long size, Path scratch) throws IOException {
    try (OutputStream out = Files.newOutputStream(scratch)) {
      out.write(header);
      for (long left = size - HEADER; left > 0; ) {
        int count = in.read(buffer, 0, (int) Math.min(left, buffer.length));
        if (count < 0) {
          throw new EOFException();
        }
        out.write(buffer, 0, count);
        left -= count;
      }
    }
  }
}
