package dev.linger.analyzer.dump;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Writes a small heap dump. Its objects lie side by side, as a JVM with default options lays them
 * out.
 */
public final class WrittenDump {
  private static final int REFERENCE = 2;
  private static final int BYTE = 8;

  private final int idSize;
  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private final List<byte[]> heap = new ArrayList<>();
  private final Map<String, Long> symbols = new HashMap<>();
  private final Map<String, Long> classes = new LinkedHashMap<>();
  private long address = 0x10000;
  private int threads;

  /** Written with two bytes. */
  private record U2(int value) {}

  public WrittenDump(int idSize) {
    this.idSize = idSize;
    head.writeBytes("JAVA PROFILE 1.0.2\0".getBytes(StandardCharsets.US_ASCII));
    head.writeBytes(bytes(idSize, 0, 0));
    define("java/lang/Object", "");
    define("java/lang/Class", "java/lang/Object");
    define("java/lang/String", "java/lang/Object", "value");
    define("java/lang/Thread", "java/lang/Object", "name");
    define("java/lang/OutOfMemoryError", "java/lang/Object");
    define("java/lang/ref/Reference", "java/lang/Object", "referent");
    define("java/lang/ref/SoftReference", "java/lang/ref/Reference");
    define("java/lang/ref/WeakReference", "java/lang/ref/Reference");
    define("[Ljava/lang/Object;", "java/lang/Object");
  }

  /** A shop whose static field has an array of orders, each with a name and 84 bytes. */
  public static WrittenDump shop(int idSize, int orders) {
    WrittenDump dump = new WrittenDump(idSize);
    dump.define("shop/Order", "java/lang/Object", "name", "lines");
    long all = dump.reserve(0);
    dump.statics("shop/Shop", "ORDERS", all);
    long[] elements = new long[orders];
    dump.reserve(dump.header() + 4 + 4 * orders);
    for (int i = 0; i < orders; i++) {
      elements[i] =
          dump.instance(
              "shop/Order", dump.string("secret" + (1000 + i)), dump.byteArray(new byte[84]));
    }
    dump.array(all, elements);
    return dump;
  }

  /** A long is an id, an integer has four bytes, and the others have their own size. */
  private byte[] bytes(Object... values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object value : values) {
      if (value instanceof byte[] raw) {
        out.writeBytes(raw);
      } else {
        int size =
            value instanceof Long
                ? idSize
                : value instanceof Integer ? 4 : value instanceof U2 ? 2 : 1;
        long number = value instanceof U2 two ? two.value() : ((Number) value).longValue();
        for (int i = size - 1; i >= 0; i--) {
          out.write((int) (number >> (8 * i)));
        }
      }
    }
    return out.toByteArray();
  }

  private byte[] record(int tag, byte[] body) {
    return bytes((byte) tag, 0, body.length, body);
  }

  private long symbol(String text) {
    return symbols.computeIfAbsent(
        text,
        first -> {
          long id = symbols.size() + 1L;
          head.writeBytes(record(1, bytes(id, text.getBytes(StandardCharsets.UTF_8))));
          return id;
        });
  }

  private int header() {
    return idSize == 8 ? 12 : 8;
  }

  /** The id of the next object, which takes so many bytes. */
  public long reserve(int size) {
    long id = address;
    address += (size + 7) & -8;
    return id;
  }

  private long classId(String name) {
    if (!classes.containsKey(name)) {
      long id = 0x1000 + 128L * classes.size();
      classes.put(name, id);
      head.writeBytes(record(2, bytes(classes.size(), id, 0, symbol(name))));
    }
    return Objects.requireNonNull(classes.get(name));
  }

  private void addClass(String name, String parent, byte[] statics, String... fields) {
    ByteArrayOutputStream declared = new ByteArrayOutputStream();
    Stream.of(fields).forEach(field -> declared.writeBytes(bytes(symbol(field), (byte) REFERENCE)));
    heap.add(
        bytes(
            (byte) 0x20,
            classId(name),
            0,
            parent.isEmpty() ? 0L : classId(parent),
            new byte[5 * idSize + 6],
            statics,
            new U2(fields.length),
            declared.toByteArray()));
  }

  /** A class whose fields are all references. */
  public void define(String name, String parent, String... fields) {
    addClass(name, parent, bytes(new U2(0)), fields);
  }

  public void statics(String name, String field, long value) {
    addClass(name, "java/lang/Object", bytes(new U2(1), symbol(field), (byte) REFERENCE, value));
  }

  private byte[] ids(long... ids) {
    return bytes(LongStream.of(ids).boxed().toArray());
  }

  public long instance(String type, long... fields) {
    long id = reserve(header() + 4 * fields.length);
    heap.add(bytes((byte) 0x21, id, 0, classId(type), fields.length * idSize, ids(fields)));
    return id;
  }

  public void array(long id, long... elements) {
    heap.add(
        bytes((byte) 0x22, id, 0, elements.length, classId("[Ljava/lang/Object;"), ids(elements)));
  }

  public long byteArray(byte[] content) {
    long id = reserve(header() + 4 + content.length);
    heap.add(bytes((byte) 0x23, id, 0, content.length, (byte) BYTE, content));
    return id;
  }

  public long string(String text) {
    return instance("java/lang/String", byteArray(text.getBytes(StandardCharsets.ISO_8859_1)));
  }

  /** A thread with frames such as {@code shop/Shop.main}, and a local variable in the last. */
  public void thread(String name, long local, String... frames) {
    int serial = ++threads;
    long[] frameIds = new long[frames.length];
    for (int i = 0; i < frames.length; i++) {
      String type = frames[i].substring(0, frames[i].indexOf('.'));
      classId(type);
      frameIds[i] = 100L * serial + i;
      int classSerial = List.copyOf(classes.keySet()).indexOf(type) + 1;
      head.writeBytes(
          record(
              4,
              bytes(
                  frameIds[i],
                  symbol(frames[i].substring(type.length() + 1)),
                  0L,
                  0L,
                  classSerial,
                  7)));
    }
    head.writeBytes(record(5, bytes(serial, serial, frames.length, ids(frameIds))));
    heap.add(bytes((byte) 8, instance("java/lang/Thread", string(name)), serial, serial));
    heap.add(bytes((byte) 3, local, serial, frames.length - 1));
  }

  /** Adds a record of the heap as it is given. */
  public void raw(Object... values) {
    heap.add(bytes(values));
  }

  /** The whole file, with so many records in each segment. */
  public byte[] inSegments(int records) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(head.toByteArray());
    for (int i = 0; i < heap.size(); i += records) {
      out.writeBytes(
          record(0x1C, bytes(heap.subList(i, Math.min(heap.size(), i + records)).toArray())));
    }
    out.writeBytes(record(0x2C, new byte[0]));
    return out.toByteArray();
  }

  public byte[] whole() {
    return inSegments(50);
  }

  /**
   * As an old JDK leaves it that is killed before its last records: the segment has no length yet.
   */
  public byte[] withOpenSegment(int missingRecords) {
    return bytes(
        head.toByteArray(),
        (byte) 0x1C,
        0,
        0,
        bytes(heap.subList(0, heap.size() - missingRecords).toArray()));
  }
}
