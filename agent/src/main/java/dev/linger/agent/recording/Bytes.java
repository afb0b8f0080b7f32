package dev.linger.agent.recording;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A growing buffer that writes JFR's encodings of numbers and strings. */
public final class Bytes extends ByteArrayOutputStream {
  private static final int NULL_STRING = 0;
  private static final int UTF8_STRING = 3;

  /** Seven bits to a byte, low bits first, except that a ninth byte holds all eight. */
  public Bytes number(long value) {
    long rest = value;
    for (int i = 0; i < 8 && (rest & ~0x7FL) != 0; i++) {
      write((int) (rest & 0x7F) | 0x80);
      rest >>>= 7;
    }
    write((int) rest);
    return this;
  }

  public Bytes string(@Nullable String text) {
    if (text == null) {
      write(NULL_STRING);
    } else {
      byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
      write(UTF8_STRING);
      number(encoded.length).writeBytes(encoded);
    }
    return this;
  }

  /** Writes values by their Java types. A list is a structure: its members, one after another. */
  Bytes values(List<?> values) {
    for (Object value : values) {
      if (value instanceof List<?> members) {
        values(members);
      } else if (value instanceof Bytes encoded) {
        append(encoded);
      } else if (value instanceof Boolean flag) {
        write(flag ? 1 : 0);
      } else if (value instanceof Double real) {
        writeBytes(ByteBuffer.allocate(Double.BYTES).putDouble(real).array());
      } else if (value instanceof Integer whole) {
        number(Integer.toUnsignedLong(whole));
      } else if (value instanceof Long whole) {
        number(whole);
      } else {
        string((String) value);
      }
    }
    return this;
  }

  public Bytes append(Bytes other) {
    write(other.buf, 0, other.count);
    return this;
  }
}
