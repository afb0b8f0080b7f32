package dev.linger.analyzer.hprof;

import dev.linger.events.heap.Longs;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Finds the record of each object, with five bytes for each beside the {@link IdSet}. It is built
 * in two passes over the file on all cores: one for the ids, and one for the positions.
 */
public final class ObjectIndex {
  public static final long ABSENT = IdSet.ABSENT;

  private static final int POSITION_BYTES = 5;
  private static final int BATCH = 4096;

  /** With an eighth of the file, the most that the ids may take. A few can be far apart. */
  private static final long SPARSE_BYTES = 256 << 20;

  private final Hprof file;
  private final IdSet ids;
  private final long size;
  private final Mapped positions;

  /** The positions of the classes and the roots, in the order of the file. */
  private final Longs listed;

  /** For each range, the index of its first there, and then their number. */
  private final long[] firstListed;

  private final AtomicLong unread = new AtomicLong();

  /** Tells as it goes what share of the work is done. */
  public ObjectIndex(Hprof file, Scratch scratch, DoubleConsumer progress) {
    this.file = file;
    ids = new IdSet(scratch, file.unusedIdBits(), SPARSE_BYTES + file.bytes.size() / 8);
    firstListed = new long[file.ranges().size() + 1];
    AtomicLong done = new AtomicLong();
    Runnable step =
        () -> progress.accept((double) done.incrementAndGet() / (2.0 * file.ranges().size()));
    inParallel(this::collectIds, step);
    Arrays.parallelPrefix(firstListed, Long::sum);
    size = ids.number();
    positions = scratch.memory(size * POSITION_BYTES);
    listed = scratch.table(firstListed[file.ranges().size()]);
    inParallel(this::collectPositions, step);
  }

  private void inParallel(IntConsumer readRange, Runnable afterEach) {
    IntStream.range(0, file.ranges().size())
        .parallel()
        .forEach(readRange.andThen(range -> afterEach.run()));
  }

  private static boolean isListed(HeapRecords records) {
    return !records.isObject() || records.tag() == HeapRecords.CLASS;
  }

  private void collectIds(int range) {
    HeapRecords records = new HeapRecords(file, file.ranges().get(range));
    long[] batch = new long[BATCH];
    int count = 0;
    while (records.advance()) {
      if (isListed(records)) {
        firstListed[range + 1]++;
      }
      if (records.isObject()) {
        batch[count++] = records.id();
      }
      if (count == BATCH) {
        ids.add(batch, count);
        count = 0;
      }
    }
    ids.add(batch, count);
    unread.addAndGet(records.unread());
  }

  private void collectPositions(int range) {
    HeapRecords records = new HeapRecords(file, file.ranges().get(range));
    long next = firstListed[range];
    while (records.advance()) {
      if (isListed(records)) {
        listed.set(next++, records.position());
      }
      if (records.isObject()) {
        positions.putU5(ids.numberOf(records.id()) * POSITION_BYTES, records.position());
      }
    }
  }

  /** How many instances, arrays and classes there are. */
  public long size() {
    return size;
  }

  /** An object's place in the order of addresses, or {@link #ABSENT}. */
  public long numberOf(long id) {
    return ids.numberOf(id);
  }

  public long positionOf(long number) {
    return positions.u5(number * POSITION_BYTES);
  }

  /** The positions of the classes or the roots with some tags, in the order of the file. */
  public LongStream withTags(int... tags) {
    BitSet wanted = new BitSet();
    IntStream.of(tags).forEach(wanted::set);
    return LongStream.range(0, firstListed[file.ranges().size()])
        .map(listed::get)
        .filter(position -> wanted.get(file.bytes.u1(position)));
  }

  /** The bytes of the heap's segments that hold no whole record. */
  public long unreadBytes() {
    return unread.get();
  }
}
