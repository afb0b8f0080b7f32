package dev.linger.analyzer.hprof;

import org.jspecify.annotations.Nullable;

/** The types of fields and of the elements of arrays. */
public enum ValueType {
  REFERENCE(2, 0, 'L'),
  BOOLEAN(4, 1, 'Z'),
  CHAR(5, 2, 'C'),
  FLOAT(6, 4, 'F'),
  DOUBLE(7, 8, 'D'),
  BYTE(8, 1, 'B'),
  SHORT(9, 2, 'S'),
  INT(10, 4, 'I'),
  LONG(11, 8, 'J');

  private static final @Nullable ValueType[] BY_CODE = new ValueType[256];

  static {
    for (ValueType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  private final int code;
  private final int bytes;
  private final char descriptor;

  ValueType(int code, int bytes, char descriptor) {
    this.code = code;
    this.bytes = bytes;
    this.descriptor = descriptor;
  }

  /** Takes the byte that stands for it in a dump. */
  public static ValueType of(int code) {
    ValueType type = BY_CODE[code];
    if (type == null) {
      throw BadDump.damaged("it has a value of the unknown type " + code);
    }
    return type;
  }

  public int bytes(int referenceBytes) {
    return this == REFERENCE ? referenceBytes : bytes;
  }

  /** Its letter in the JVM's names of arrays. */
  public char descriptor() {
    return descriptor;
  }
}
