package dev.linger.events.heap.walk;

import dev.linger.events.heap.Heap;
import dev.linger.events.heap.HeapClass;
import dev.linger.events.heap.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a search that explains notes about each object, beside its size. */
public final class Observations {
  private static final int MOST_VIRTUAL_THREADS = 64;
  private static final int MOST_EXAMPLES = 1 << 15;

  /** A value of the application's that the user has asked to see. */
  public record Example(int shape, Object value) {}

  /** A virtual thread that stands for {@link #virtualThreadStride} of them. */
  public record VirtualThread(int shape, Supplier<@Nullable Object> thread) {}

  public final FlagCounts flags;
  public final List<Example> examples = new ArrayList<>();
  public final List<VirtualThread> virtualThreads = new ArrayList<>();

  /** By shape, the number of direct buffers that own their memory, and its bytes. */
  public final Map<Integer, long[]> directBuffers = new HashMap<>();

  private final Heap heap;
  private final PathTrie shapes;
  private final Longs metAgain;
  private final int examplesPerShape;
  private long virtualThreadsMet;
  private long stride = 1;
  private @Nullable BufferFields buffer;

  private record BufferFields(int cleaner, int descriptor, int capacity) {}

  Observations(SearchTables tables, Questions questions) {
    flags = new FlagCounts(tables);
    heap = tables.heap();
    shapes = tables.shapes();
    metAgain = tables.arena().table(0);
    examplesPerShape = questions.examples();
  }

  /** Takes note that an edge has led to an object that the walk had met before. */
  void noteMetAgain(int edge) {
    metAgain.ensure(edge + 1L);
    metAgain.add(edge, 1);
  }

  public long timesMetAgain(int edge) {
    metAgain.ensure(edge + 1L);
    return metAgain.get(edge);
  }

  void note(Object object, Layout layout, int shape) {
    if (layout.kind == Layout.Kind.VIRTUAL_THREAD) {
      sample(object, shape);
    } else if (layout.isDirectBuffer) {
      countBuffer(object, layout.type, shape);
    } else if (layout.flags == null || layout.flags.length > 0) {
      flags.count(object, layout, shape);
    }
    if (examplesPerShape > 0
        && shapes.objects(shape) <= examplesPerShape
        && examples.size() < MOST_EXAMPLES
        && layout.isKey) {
      examples.add(new Example(shape, object));
    }
  }

  /** A slice has no cleaner, and a mapped file has a descriptor. */
  private void countBuffer(Object object, HeapClass type, int shape) {
    if (buffer == null) {
      buffer =
          new BufferFields(
              type.offsetOf(type.name(), "cleaner"),
              type.offsetOf("java.nio.MappedByteBuffer", "fd"),
              type.offsetOf("java.nio.Buffer", "capacity"));
    }
    if (isSet(object, buffer.cleaner()) && !isSet(object, buffer.descriptor())) {
      long[] sums = directBuffers.computeIfAbsent(shape, none -> new long[2]);
      sums[0]++;
      sums[1] += heap.intValue(object, buffer.capacity());
    }
  }

  private boolean isSet(Object object, int field) {
    return field != HeapClass.NO_FIELD && heap.reference(object, field) != null;
  }

  private void sample(Object thread, int shape) {
    if (virtualThreadsMet++ % stride == 0) {
      virtualThreads.add(new VirtualThread(shape, heap.weakly(thread)));
    }
    if (virtualThreads.size() == MOST_VIRTUAL_THREADS) {
      for (int i = MOST_VIRTUAL_THREADS - 1; i > 0; i -= 2) {
        virtualThreads.remove(i);
      }
      stride *= 2;
    }
  }

  public long virtualThreadStride() {
    return stride;
  }
}
