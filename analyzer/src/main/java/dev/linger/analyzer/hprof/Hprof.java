package dev.linger.analyzer.hprof;

import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Longs;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * The top level of a heap dump: its header, names and stacks, and where the heap's own records are.
 * A record is a tag, a time, a length and a body. A position here is that of a body.
 */
public final class Hprof {
  private static final int SYMBOL = 0x01;
  private static final int LOAD_CLASS = 0x02;
  private static final int FRAME = 0x04;
  private static final int TRACE = 0x05;
  private static final int HEAP = 0x0C;
  private static final int HEAP_SEGMENT = 0x1C;
  private static final int HEAP_END = 0x2C;

  static final int RECORD_HEADER = 9;
  private static final int MAGIC = "JAVA PROFILE 1.0.2\0".length();
  private static final int FILE_HEADER = MAGIC + 12;
  private static final int LONGEST_SYMBOL = 0xFFFF;

  /** Positions are kept in five bytes. */
  private static final long LARGEST = 1L << 40;

  /** Short segments are read together, up to this much. */
  private static final int RANGE = 4 << 20;

  /** Whole records that one thread reads, from the tag of the first. */
  public record Range(long start, long end) {}

  /** One frame of a stack. The line is negative if it is not known. */
  public record Frame(String type, String method, int line) {}

  private interface Visitor {
    void visit(int tag, long body, long end);
  }

  public final Mapped bytes;
  public final int idSize;
  private final List<Range> ranges = new ArrayList<>();
  private final RecordTable symbols;
  private final RecordTable classesById;
  private final RecordTable classesBySerial;
  private final RecordTable frames;
  private final RecordTable traces;
  private final Longs allTraces;
  private long traceCount;
  private long classIdBits;
  private boolean ended;

  public Hprof(Mapped bytes, Arena arena) {
    this.bytes = bytes;
    idSize = readHeader(bytes);
    long[] counts = new long[256];
    forEachRecord((tag, body, end) -> counts[tag]++);
    symbols = new RecordTable(arena, counts[SYMBOL], this::id);
    classesById = new RecordTable(arena, counts[LOAD_CLASS], body -> id(body + 4));
    classesBySerial = new RecordTable(arena, counts[LOAD_CLASS], bytes::u4);
    frames = new RecordTable(arena, counts[FRAME], this::id);
    traces = new RecordTable(arena, counts[TRACE], bytes::u4);
    allTraces = arena.table(counts[TRACE]);
    forEachRecord(this::note);
  }

  private static int readHeader(Mapped bytes) {
    if (bytes.size() < FILE_HEADER) {
      throw new BadDump("it was cut off in its header");
    }
    String magic = new String(bytes.copy(0, MAGIC), StandardCharsets.ISO_8859_1);
    if (!magic.matches("JAVA PROFILE 1\\.0\\.[12]\0")) {
      throw new BadDump(
          magic.contains("1.0.3")
              ? "it is an Android heap dump; convert it with hprof-conv"
              : "it is a heap dump of a version that Linger does not know");
    }
    if (bytes.size() >= LARGEST) {
      throw new BadDump("it is larger than the limit of 1 TB");
    }
    long idSize = bytes.u4(MAGIC);
    if (idSize != 4 && idSize != 8) {
      throw BadDump.damaged("its ids have " + idSize + " bytes");
    }
    return (int) idSize;
  }

  /** A crash of the machine can leave zeros in place of the end, and no tag is zero. */
  private void forEachRecord(Visitor visitor) {
    long at = FILE_HEADER;
    while (at + RECORD_HEADER <= bytes.size() && bytes.u1(at) != 0) {
      long end = endOfRecord(at);
      if (end <= bytes.size() || isHeap(at)) {
        visitor.visit(bytes.u1(at), at + RECORD_HEADER, end);
      }
      at = end;
    }
  }

  boolean isHeap(long tagAt) {
    return bytes.u1(tagAt) == HEAP || bytes.u1(tagAt) == HEAP_SEGMENT;
  }

  /**
   * It is past the end of the file if that was cut off. Older JDKs fill in the length of a segment
   * only when they have written all of it.
   */
  long endOfRecord(long tagAt) {
    long body = tagAt + RECORD_HEADER;
    long length = bytes.u4(tagAt + 5);
    boolean open =
        length == 0
            && isHeap(tagAt)
            && (body == bytes.size() || !(isHeap(body) || bytes.u1(body) == HEAP_END));
    return open ? bytes.size() + 1 : body + length;
  }

  private void note(int tag, long body, long end) {
    switch (tag) {
      case SYMBOL -> symbols.add(body);
      case LOAD_CLASS -> {
        classesById.add(body);
        classesBySerial.add(body);
        classIdBits |= id(body + 4);
      }
      case FRAME -> frames.add(body);
      case TRACE -> {
        traces.add(body);
        allTraces.set(traceCount++, body);
      }
      case HEAP, HEAP_SEGMENT -> {
        addRange(body - RECORD_HEADER, Math.min(end, bytes.size()));
        ended = tag == HEAP && end <= bytes.size();
      }
      case HEAP_END -> ended = true;
      default -> {}
    }
  }

  private void addRange(long start, long end) {
    int last = ranges.size() - 1;
    if (last >= 0 && end - ranges.get(last).start() <= RANGE) {
      ranges.set(last, new Range(ranges.get(last).start(), end));
    } else {
      ranges.add(new Range(start, end));
    }
  }

  public List<Range> ranges() {
    return ranges;
  }

  /** Whether the JVM wrote it to its end. */
  public boolean hasEnded() {
    return ended;
  }

  /** When it was written, in milliseconds since the epoch. */
  public long time() {
    return bytes.u8(MAGIC + 4);
  }

  /** How many low bits are zero in every id. A JVM's own ids are the addresses of the objects. */
  int unusedIdBits() {
    return Math.min(3, Long.numberOfTrailingZeros(classIdBits));
  }

  public long id(long at) {
    return idSize == 8 ? bytes.u8(at) : bytes.u4(at);
  }

  public String symbol(long id) {
    long body = symbols.find(id);
    if (body == RecordTable.NONE) {
      return "<unknown>";
    }
    long length = Math.max(0, Math.min(LONGEST_SYMBOL, bytes.u4(body - 4) - idSize));
    return new String(bytes.copy(body + idSize, (int) length), StandardCharsets.UTF_8);
  }

  /** A class's name as the JVM has it, such as {@code [Ljava/lang/String;}. */
  public String className(long classId) {
    return nameOfLoaded(classesById.find(classId));
  }

  private String nameOfLoaded(long body) {
    return body == RecordTable.NONE ? "<unknown>" : symbol(id(body + 8 + idSize));
  }

  /** The positions of all stacks. */
  public LongStream traces() {
    return LongStream.range(0, traceCount).map(allTraces::get);
  }

  /** The position of the stack with a serial number, or {@link RecordTable#NONE}. */
  public long trace(long serial) {
    return traces.find(serial);
  }

  /** The serial number of a stack's thread. */
  public long threadOf(long trace) {
    return bytes.u4(trace + 4);
  }

  /** One frame of a stack, counting from the innermost. Empty if it has no such frame. */
  public Optional<Frame> frame(long trace, long index) {
    if (trace == RecordTable.NONE || 12 + (index + 1) * idSize > bytes.u4(trace - 4)) {
      return Optional.empty();
    }
    long body = frames.find(id(trace + 12 + index * idSize));
    long numbers = body + 4L * idSize;
    return body == RecordTable.NONE
        ? Optional.empty()
        : Optional.of(
            new Frame(
                nameOfLoaded(classesBySerial.find(bytes.u4(numbers))),
                symbol(id(body + idSize)),
                (int) bytes.u4(numbers + 4)));
  }
}
