package dev.linger.agent.chains;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import jdk.internal.misc.Unsafe;

/** What a search that explains notes about each object, beside its size. */
final class Observations {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int MOST_VIRTUAL_THREADS = 64;
  private static final int MOST_EXAMPLES = 1 << 15;

  /** A value of the application's that the user has asked to see. */
  record Example(int shape, Object value) {}

  /** A virtual thread that stands for {@link #virtualThreadStride} of them. */
  record VirtualThread(int shape, WeakReference<Thread> thread) {}

  final FlagCounts flags;
  final List<Example> examples = new ArrayList<>();
  final List<VirtualThread> virtualThreads = new ArrayList<>();

  /** By shape, the number of direct buffers that own their memory, and its bytes. */
  final Map<Integer, long[]> directBuffers = new HashMap<>();

  private final PathTrie shapes;
  private final OffHeapLongs metAgain;
  private final int examplesPerShape;
  private long virtualThreadsMet;
  private long stride = 1;

  Observations(SearchTables tables, Questions questions) {
    flags = new FlagCounts(tables);
    shapes = tables.shapes();
    metAgain = new OffHeapLongs(tables.arena(), 0);
    examplesPerShape = questions.examples();
  }

  /** Takes note that an edge has led to an object that the walk had met before. */
  void noteMetAgain(int edge) {
    metAgain.ensure(edge + 1L);
    metAgain.add(edge, 1);
  }

  long timesMetAgain(int edge) {
    metAgain.ensure(edge + 1L);
    return metAgain.get(edge);
  }

  void note(Object object, Layout layout, int shape) {
    if (layout.kind == Layout.Kind.VIRTUAL_THREAD) {
      sample((Thread) object, shape);
    } else if (layout.isDirectBuffer) {
      countBuffer((ByteBuffer) object, shape);
    } else if (layout.elementBytes == 0 && (layout.flags == null || layout.flags.length > 0)) {
      flags.count(object, layout, shape);
    }
    if (examplesPerShape > 0
        && shapes.objects(shape) <= examplesPerShape
        && examples.size() < MOST_EXAMPLES
        && isKey(object)) {
      examples.add(new Example(shape, object));
    }
  }

  /** A slice has no cleaner, and a mapped file has a descriptor. */
  private void countBuffer(ByteBuffer buffer, int shape) {
    Class<?> type = buffer.getClass();
    if (UNSAFE.getReference(buffer, UNSAFE.objectFieldOffset(type, "cleaner")) != null
        && UNSAFE.getReference(buffer, UNSAFE.objectFieldOffset(type.getSuperclass(), "fd"))
            == null) {
      long[] sums = directBuffers.computeIfAbsent(shape, none -> new long[2]);
      sums[0]++;
      sums[1] += buffer.capacity();
    }
  }

  /** These classes are final, so printing one runs none of the application's code. */
  private static boolean isKey(Object object) {
    return object instanceof String
        || object instanceof Long
        || object instanceof Integer
        || object instanceof UUID;
  }

  private void sample(Thread thread, int shape) {
    if (virtualThreadsMet++ % stride == 0) {
      virtualThreads.add(new VirtualThread(shape, new WeakReference<>(thread)));
    }
    if (virtualThreads.size() == MOST_VIRTUAL_THREADS) {
      for (int i = MOST_VIRTUAL_THREADS - 1; i > 0; i -= 2) {
        virtualThreads.remove(i);
      }
      stride *= 2;
    }
  }

  long virtualThreadStride() {
    return stride;
  }
}
