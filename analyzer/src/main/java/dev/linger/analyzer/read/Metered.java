package dev.linger.analyzer.read;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Reports the bytes that pass. Closing it leaves its source open. */
final class Metered extends InputStream {
  private final InputStream source;
  private final LongConsumer meter;

  Metered(InputStream source, LongConsumer meter) {
    this.source = source;
    this.meter = meter;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 1 ? one[0] & 0xff : -1;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = source.read(buffer, offset, length);
    meter.accept(Math.max(0, count));
    return count;
  }
}
