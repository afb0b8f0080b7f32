package dev.linger.analyzer.dump;

import dev.linger.analyzer.hprof.HeapRecords;
import dev.linger.analyzer.hprof.Hprof;
import dev.linger.analyzer.hprof.Mapped;
import dev.linger.analyzer.hprof.ObjectIndex;
import dev.linger.analyzer.hprof.ValueType;
import dev.linger.events.heap.Arena;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.Longs;
import dev.linger.events.heap.MarkSet;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A dump as a source of objects. A record that does not fit its class counts as missing. */
final class DumpHeap extends Heap {
  final Hprof file;
  final ObjectIndex index;
  final DumpClasses classes;
  final Values values = new Values(this);
  private final Mapped bytes;

  DumpHeap(Hprof file, ObjectIndex index, DumpClasses classes) {
    this.file = file;
    this.index = index;
    this.classes = classes;
    bytes = file.bytes;
  }

  @Nullable DumpObject byId(long id) {
    long number = id == 0 ? ObjectIndex.ABSENT : index.numberOf(id);
    return number == ObjectIndex.ABSENT ? null : numbered(number);
  }

  @Nullable DumpObject numbered(long number) {
    return at(index.positionOf(number), number);
  }

  long idOf(long number) {
    return file.id(index.positionOf(number) + 1);
  }

  /** The object whose record is at a position. */
  @Nullable DumpObject at(long position, long number) {
    int id = file.idSize;
    long rest = position + 5 + id;
    int tag = bytes.u1(position);
    if (tag == HeapRecords.INSTANCE) {
      DumpClass type = classes.byId(file.id(rest));
      return type != null
              && type.form() == HeapClass.Form.INSTANCE
              && type.bytesInDump() == bytes.u4(rest + id)
          ? new DumpObject(number, type, rest + id + 4 + type.bytesInDump(), 0, null)
          : null;
    }
    if (tag == HeapRecords.CLASS) {
      DumpClass type = classes.byId(file.id(position + 1));
      return type == null ? null : type.object();
    }
    boolean primitive = tag == HeapRecords.PRIMITIVE_ARRAY;
    DumpClass type =
        primitive
            ? classes.arrayOf(ValueType.of(bytes.u1(rest + 4)))
            : classes.byId(file.id(rest + 4));
    int length = (int) bytes.u4(rest);
    return type != null && type.form() != HeapClass.Form.INSTANCE && length >= 0
        ? new DumpObject(number, type, rest + 4 + (primitive ? 1 : id), length, null)
        : null;
  }

  @Override
  public Object classOf(Object object) {
    return ((DumpObject) object).type.object();
  }

  /** The classes of primitive types are plain instances in a dump, and have nothing to describe. */
  @Override
  public DumpClass describe(Object classObject) {
    DumpObject object = (DumpObject) classObject;
    return object.represented == null ? object.type : object.represented;
  }

  @Override
  public @Nullable DumpClass bootClass(String name) {
    return classes.boot(name);
  }

  @Override
  public @Nullable DumpObject reference(Object object, int offset) {
    return byId(file.id(((DumpObject) object).base - offset));
  }

  @Override
  public @Nullable DumpObject staticReference(Object classObject, int offset) {
    return byId(file.id(((DumpObject) classObject).base + offset));
  }

  @Override
  public int intValue(Object object, int offset) {
    return (int) bytes.u4(((DumpObject) object).base - offset);
  }

  @Override
  public boolean booleanValue(Object object, int offset) {
    return bytes.u1(((DumpObject) object).base - offset) != 0;
  }

  @Override
  public int length(Object array) {
    return ((DumpObject) array).length;
  }

  @Override
  public @Nullable DumpObject element(Object array, int index) {
    return byId(file.id(((DumpObject) array).base + (long) index * file.idSize));
  }

  @Override
  public @Nullable DumpObject referent(Object reference) {
    return values.object((DumpObject) reference, "referent");
  }

  @Override
  public boolean isCleared(Object reference) {
    return referent(reference) == null;
  }

  @Override
  public int computedSize(Object collection) {
    return (int) Math.min(Integer.MAX_VALUE, values.sizeOf((DumpObject) collection));
  }

  @Override
  public String text(Object value) {
    return values.text((DumpObject) value);
  }

  @Override
  public long address(@Nullable Object object) {
    return object == null ? ObjectIndex.ABSENT : ((DumpObject) object).number;
  }

  @Override
  public LongFunction<Object> byAddress() {
    return number -> Objects.requireNonNull(numbered(number));
  }

  @Override
  public boolean isSame(@Nullable Object one, @Nullable Object other) {
    return address(one) == address(other);
  }

  @Override
  public Supplier<@Nullable Object> weakly(Object object) {
    return () -> object;
  }

  @Override
  public MarkSet newMarks(Arena arena) {
    return new Bits(arena.table(index.size() / Long.SIZE + 1));
  }

  private static final class Bits extends MarkSet {
    private final Longs words;

    Bits(Longs words) {
      this.words = words;
    }

    @Override
    public boolean add(Object object) {
      long number = ((DumpObject) object).number;
      long word = words.get(number >>> 6);
      words.set(number >>> 6, word | (1L << number));
      return (word & (1L << number)) == 0;
    }

    @Override
    public boolean contains(Object object) {
      long number = ((DumpObject) object).number;
      return (words.get(number >>> 6) & (1L << number)) != 0;
    }

    @Override
    public long lost() {
      return 0;
    }
  }
}
