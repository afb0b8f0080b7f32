package dev.linger.analyzer.hprof;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A file of any size in memory, as big-endian numbers. Any thread may read it. */
public final class Mapped {
  private static final int PART_BITS = 30;
  private static final int IN_PART = (1 << PART_BITS) - 1;

  /** Each goes on a little into the next, so that no number is split. */
  private final ByteBuffer[] parts;

  private final long size;

  Mapped(FileChannel file, FileChannel.MapMode mode, long size) throws IOException {
    this.size = size;
    parts = new ByteBuffer[(int) (size >>> PART_BITS) + 1];
    for (int i = 0; i < parts.length; i++) {
      long start = (long) i << PART_BITS;
      parts[i] = file.map(mode, start, Math.min(size - start, IN_PART + Long.BYTES));
    }
  }

  public long size() {
    return size;
  }

  private ByteBuffer part(long at, int bytes) {
    if (at < 0 || at > size - bytes) {
      throw BadDump.damaged("a record reaches past the end of the file");
    }
    return parts[(int) (at >>> PART_BITS)];
  }

  public int u1(long at) {
    return part(at, 1).get((int) at & IN_PART) & 0xFF;
  }

  public int u2(long at) {
    return part(at, 2).getChar((int) at & IN_PART);
  }

  public long u4(long at) {
    return Integer.toUnsignedLong(part(at, 4).getInt((int) at & IN_PART));
  }

  public long u8(long at) {
    return part(at, 8).getLong((int) at & IN_PART);
  }

  long u5(long at) {
    return ((long) u1(at) << 32) | u4(at + 1);
  }

  void putU5(long at, long value) {
    part(at, 1).put((int) at & IN_PART, (byte) (value >>> 32));
    part(at + 1, 4).putInt((int) (at + 1) & IN_PART, (int) value);
  }

  /** A copy of a few bytes. */
  public byte[] copy(long at, int length) {
    byte[] copy = new byte[length];
    for (int i = 0; i < length; i++) {
      copy[i] = (byte) u1(at + i);
    }
    return copy;
  }
}
