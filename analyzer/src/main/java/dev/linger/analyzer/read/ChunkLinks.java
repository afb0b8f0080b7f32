package dev.linger.analyzer.read;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Checks the two chains that the JDK's parser follows through a chunk: forward from each event to
 * the next, and backward from each checkpoint to the one before. A link that points the wrong way
 * can make that parser loop for ever.
 */
final class ChunkLinks {
  /** A checkpoint's size, type, start and duration come before its link. */
  private static final int FIELDS_BEFORE_LINK = 4;

  private final FileChannel file;
  private final ByteBuffer window = ByteBuffer.allocate(1 << 13).limit(0);
  private long windowStart;
  private long position;

  private ChunkLinks(FileChannel file) {
    this.file = file;
  }

  /**
   * Follows both chains from the given positions.
   *
   * @throws Unreadable if one of them turns around
   */
  static void check(Path chunk, long firstEvent, long lastCheckpoint) throws IOException {
    try (FileChannel file = FileChannel.open(chunk)) {
      ChunkLinks links = new ChunkLinks(file);
      links.checkEvents(firstEvent);
      links.checkCheckpoints(firstEvent, lastCheckpoint);
    }
  }

  private void checkEvents(long first) throws IOException {
    long end = file.size();
    for (long event = first; event < end; ) {
      position = event;
      long size = readNumber();
      if (size <= 0 || size > Integer.MAX_VALUE) {
        throw new Unreadable("it is damaged; an event has an impossible size");
      }
      event += size;
    }
  }

  private void checkCheckpoints(long firstEvent, long last) throws IOException {
    long checkpoint = last;
    long link;
    do {
      position = checkpoint;
      for (int field = 0; field < FIELDS_BEFORE_LINK; field++) {
        readNumber();
      }
      link = readNumber();
      if (link > 0 || link < firstEvent - checkpoint) {
        throw new Unreadable("it is damaged; its checkpoints are out of order");
      }
      checkpoint += link;
    } while (link != 0);
  }

  /** Seven bits to a byte, lowest first, except that a ninth byte has eight. */
  private long readNumber() throws IOException {
    long number = 0;
    for (int shift = 0; shift < 56; shift += 7) {
      long next = readByte();
      number |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return number;
      }
    }
    return number | ((long) readByte() << 56);
  }

  private int readByte() throws IOException {
    if (position < windowStart || position >= windowStart + window.limit()) {
      windowStart = position;
      if (file.read(window.clear(), position) <= 0) {
        throw new Unreadable("it is damaged; an event runs past the end of its chunk");
      }
      window.flip();
    }
    return window.get((int) (position++ - windowStart)) & 0xFF;
  }
}
