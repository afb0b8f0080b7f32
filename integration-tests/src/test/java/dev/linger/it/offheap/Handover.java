package dev.linger.it.offheap;

import dev.linger.LeakProfiler;
import dev.linger.programs.Gauges;
import dev.linger.programs.Workload;
import dev.linger.programs.offheap.RawMemory;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.JMException;

/**
 * Threads allocate native memory and pass it to other threads to free, so that addresses are soon
 * reused. It dumps before and after, and prints by how much the JVM's own counters changed.
 */
final class Handover {
  private static final int PAIRS = 4;
  private static final int BLOCKS_PER_THREAD = 20_000;

  private static final BlockingQueue<Object> PASSED = new ArrayBlockingQueue<>(256);
  private static final Queue<Object> KEPT = new ConcurrentLinkedQueue<>();
  private static final Set<Long> ADDRESSES = ConcurrentHashMap.newKeySet();
  private static final AtomicLong REUSED = new AtomicLong();

  private Handover() {}

  public static void main(String[] args) throws Exception {
    RawMemory memory = new RawMemory();
    ExecutorService threads = Executors.newFixedThreadPool(2 * PAIRS, Workload::daemon);
    LeakProfiler.start();
    try (FileChannel file =
        FileChannel.open(
            Files.write(Path.of("mapped"), new byte[65_536]), StandardOpenOption.READ)) {
      // The first round of measuring allocates buffers of its own.
      LeakProfiler.dump(Path.of("before.jfr"));
      counters();
      LeakProfiler.dump(Path.of("before.jfr"));
      Map<String, Long> before = counters();

      List<Callable<Object>> work = new ArrayList<>();
      for (int seed = 0; seed < PAIRS; seed++) {
        Random random = new Random(seed);
        work.add(() -> produce(memory, file, random));
        work.add(() -> consume(memory));
      }
      for (Future<Object> done : threads.invokeAll(work)) {
        done.get();
      }

      LeakProfiler.dump(Path.of("after.jfr"));
      counters()
          .forEach((name, value) -> System.out.println(name + "=" + (value - before.get(name))));
      System.out.println("reused=" + REUSED.get());
    }
  }

  /** Sizes are multiples of eight, to which {@code Unsafe} rounds them up. */
  private static Object produce(RawMemory memory, FileChannel file, Random random)
      throws Exception {
    for (int i = 0; i < BLOCKS_PER_THREAD; i++) {
      int size = 8 * (1 + random.nextInt(64));
      PASSED.put(
          switch (random.nextInt(20)) {
            case 0 -> file.map(FileChannel.MapMode.READ_ONLY, 0, 65_536);
            case 1, 2, 3, 4 -> ByteBuffer.allocateDirect(size);
            case 5, 6, 7, 8 -> memory.reallocate(memory.allocate(size), 3L * size);
            default -> memory.allocate(size);
          });
    }
    return null;
  }

  private static Object consume(RawMemory memory) throws Exception {
    for (int i = 0; i < BLOCKS_PER_THREAD; i++) {
      Object block = PASSED.take();
      if (block instanceof Long address && !ADDRESSES.add(address)) {
        REUSED.incrementAndGet();
      }
      if (i % 16 == 0) {
        KEPT.add(block);
      } else if (block instanceof Long address) {
        memory.free(address);
      } else {
        memory.free((ByteBuffer) block);
      }
    }
    return null;
  }

  private static Map<String, Long> counters() throws JMException {
    Map<String, Long> counters = new HashMap<>();
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      counters.put(pool.getName() + ".bytes", pool.getMemoryUsed());
      counters.put(pool.getName() + ".count", pool.getCount());
    }
    counters.put("other", Gauges.nmtOther());
    return counters;
  }
}
