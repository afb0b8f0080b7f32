package dev.linger.analyzer.hprof;

/**
 * Goes through the objects, classes and roots in one {@link Hprof.Range}. Each is a tag and an id,
 * and then what the tag calls for. A position here is that of a tag.
 */
public final class HeapRecords {
  public static final int ROOT_JNI_GLOBAL = 0x01;
  public static final int ROOT_JNI_LOCAL = 0x02;
  public static final int ROOT_JAVA_FRAME = 0x03;
  public static final int ROOT_NATIVE_STACK = 0x04;
  public static final int ROOT_STICKY_CLASS = 0x05;
  public static final int ROOT_THREAD_BLOCK = 0x06;
  public static final int ROOT_MONITOR = 0x07;
  public static final int ROOT_THREAD = 0x08;
  public static final int ROOT_UNKNOWN = 0xFF;
  public static final int CLASS = 0x20;
  public static final int INSTANCE = 0x21;
  public static final int REFERENCE_ARRAY = 0x22;
  public static final int PRIMITIVE_ARRAY = 0x23;

  private static final long NO_END = Long.MAX_VALUE;

  private final Hprof file;
  private final Mapped bytes;
  private final long end;
  private long next;
  private long segmentEnd;
  private long position;
  private int tag;
  private long unread;

  public HeapRecords(Hprof file, Hprof.Range range) {
    this.file = file;
    bytes = file.bytes;
    end = range.end();
    next = range.start();
    segmentEnd = next;
  }

  /** Moves to the next record that is whole. After one that is not, its segment cannot be read. */
  public boolean advance() {
    while (next < end) {
      if (next == segmentEnd) {
        segmentEnd = Math.min(end, file.endOfRecord(next));
        next = file.isHeap(next) ? next + Hprof.RECORD_HEADER : segmentEnd;
        continue;
      }
      position = next;
      tag = bytes.u1(position);
      next = endOfRecord();
      if (next <= segmentEnd) {
        return true;
      }
      unread += segmentEnd - position;
      next = segmentEnd;
    }
    return false;
  }

  private long endOfRecord() {
    int id = file.idSize;
    long rest = position + 1 + id;
    try {
      return switch (tag) {
        case INSTANCE -> rest + 8 + id + bytes.u4(rest + 4 + id);
        case REFERENCE_ARRAY -> rest + 8 + id + bytes.u4(rest + 4) * id;
        case PRIMITIVE_ARRAY ->
            rest + 9 + bytes.u4(rest + 4) * ValueType.of(bytes.u1(rest + 8)).bytes(id);
        case CLASS -> new ClassRecord(file, position).end();
        case ROOT_UNKNOWN, ROOT_STICKY_CLASS, ROOT_MONITOR -> rest;
        case ROOT_JNI_GLOBAL -> rest + id;
        case ROOT_NATIVE_STACK, ROOT_THREAD_BLOCK -> rest + 4;
        case ROOT_JNI_LOCAL, ROOT_JAVA_FRAME, ROOT_THREAD -> rest + 8;
        default -> NO_END;
      };
    } catch (BadDump e) {
      return NO_END;
    }
  }

  public long position() {
    return position;
  }

  public int tag() {
    return tag;
  }

  public long id() {
    return file.id(position + 1);
  }

  /** Whether the record is that of an instance, an array or a class, and not a root. */
  public boolean isObject() {
    return tag >= CLASS && tag <= PRIMITIVE_ARRAY;
  }

  /** The bytes that it has had to pass over so far. */
  long unread() {
    return unread;
  }
}
