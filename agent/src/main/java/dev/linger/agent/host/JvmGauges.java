package dev.linger.agent.host;

import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import com.sun.management.ThreadMXBean;
import dev.linger.events.Emission;
import dev.linger.hook.Hook;
import dev.linger.hook.HookLoader;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.internal.access.SharedSecrets;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's own figures. It starts no MBean server. It avoids the operating system's bean, which
 * opens file channels and so initialises the JDK's networking.
 */
public final class JvmGauges {
  private static final String NMT_LINE =
      "(Total:|Java Heap|Other|stack:) \\(?reserved=\\d+KB, committed=(\\d+)KB";

  private static final List<String> FIXED_OLD_POOLS = List.of("Tenured Gen", "PS Old Gen");

  private final List<GarbageCollectorMXBean> collectors = new ArrayList<>();
  private final List<MemoryPoolMXBean> nonHeap = new ArrayList<>();
  private final Set<String> heapPools = new HashSet<>();

  private final List<MemoryPoolMXBean> code = new ArrayList<>();
  private final ProcessGauges process = new ProcessGauges();
  private final ClassLoadingMXBean classes = PlatformBeans.classes();
  private final ThreadMXBean threads = PlatformBeans.threads();
  private final long startTime = PlatformBeans.runtime().getStartTime();
  private final long[] counts;
  private final long memoryLimit;
  private final boolean mapsHeapThreeTimes;
  private @Nullable MemoryPoolMXBean metaspace;
  private Optional<RoomGauge> oldGeneration = Optional.empty();
  private volatile long peakHeap;

  public JvmGauges() {
    for (GarbageCollectorMXBean collector : PlatformBeans.collectors()) {
      // Concurrent collectors report each cycle's pauses again under a second name.
      if (!collector.getName().endsWith("Pauses")) {
        collectors.add(collector);
      }
    }
    counts = new long[collectors.size()];
    mapsHeapThreeTimes = collectorNames().equals("ZGC Cycles");
    memoryLimit = process.memoryLimit();
    for (MemoryPoolMXBean pool : PlatformBeans.pools()) {
      if (pool.getType() == MemoryType.HEAP) {
        heapPools.add(pool.getName());
      } else if (!pool.getName().equals("Compressed Class Space")) { // It is a part of Metaspace.
        nonHeap.add(pool);
      }
      if (FIXED_OLD_POOLS.contains(pool.getName())) {
        long max = pool.getUsage().getMax();
        oldGeneration =
            Optional.of(
                new RoomGauge(max, () -> max - pool.getUsage().getUsed(), System::nanoTime));
      } else if (pool.getName().equals("Metaspace")) {
        metaspace = pool;
      } else if (pool.getName().startsWith("Code")) {
        code.add(pool);
      }
    }
  }

  public ProcessGauges process() {
    return process;
  }

  /**
   * Empty unless the old generation has a fixed share of the heap. Reading this gauge allocates.
   */
  public Optional<RoomGauge> oldGeneration() {
    return oldGeneration;
  }

  public String collectorNames() {
    List<String> names = new ArrayList<>();
    for (GarbageCollectorMXBean collector : collectors) {
      names.add(collector.getName());
    }
    return String.join(", ", names);
  }

  public long collections() {
    long sum = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      sum += collector.getCollectionCount();
    }
    return sum;
  }

  /** The latest collection, if there has been one since the last call. */
  public @Nullable GcEvent pollCollection() {
    GcEvent latest = null;
    for (int i = 0; i < counts.length; i++) {
      GarbageCollectorMXBean collector = collectors.get(i);
      long count = collector.getCollectionCount();
      GcInfo info = count == counts[i] ? null : collector.getLastGcInfo();
      counts[i] = count;
      if (info != null) {
        noteOldRoom(info.getMemoryUsageBeforeGc());
        noteOldRoom(info.getMemoryUsageAfterGc());
      }
      if (info != null && (latest == null || info.getEndTime() >= latest.end())) {
        Map<String, MemoryUsage> after = info.getMemoryUsageAfterGc();
        latest =
            new GcEvent(
                collections(),
                collector.getName(),
                info.getEndTime(),
                info.getDuration(),
                heap(info.getMemoryUsageBeforeGc(), MemoryUsage::getUsed),
                heap(after, MemoryUsage::getUsed),
                heap(after, MemoryUsage::getCommitted));
        peakHeap = Math.max(peakHeap, latest.before());
      }
    }
    return latest;
  }

  /** Only collections change it, and they can follow each other faster than the gauge is read. */
  private void noteOldRoom(Map<String, MemoryUsage> pools) {
    for (String name : FIXED_OLD_POOLS) {
      MemoryUsage usage = pools.get(name);
      if (usage != null) {
        oldGeneration.orElseThrow().note(usage.getMax() - usage.getUsed());
      }
    }
  }

  private long heap(Map<String, MemoryUsage> pools, ToLongFunction<MemoryUsage> figure) {
    long sum = 0;
    for (String name : heapPools) {
      MemoryUsage usage = pools.get(name);
      sum += usage == null ? 0 : figure.applyAsLong(usage);
    }
    return sum;
  }

  /** An estimate: committed heap becomes resident only when it is first used. */
  public long residentHeap() {
    return Math.min(Runtime.getRuntime().totalMemory(), Math.max(peakHeap, HeapRoom.used()));
  }

  /**
   * The process's anonymous and shared memory, or -1. ZGC without generations keeps its heap in
   * shared memory that it maps three times, so there the heap's own size stands for that.
   */
  public long resident(ProcessGauges.Status status) {
    return status.anonymous()
        + (mapsHeapThreeTimes ? Math.min(status.shared(), residentHeap()) : status.shared());
  }

  public long metaspace() {
    return metaspace == null ? 0 : metaspace.getUsage().getUsed();
  }

  public long committedMetaspace() {
    return metaspace == null ? 0 : metaspace.getUsage().getCommitted();
  }

  public long maxMetaspace() {
    return metaspace == null ? Emission.UNKNOWN : metaspace.getUsage().getMax();
  }

  /** Metaspace and the code cache. */
  public long committedPools() {
    return sum(nonHeap, MemoryUsage::getCommitted);
  }

  public long codeCache() {
    return code.isEmpty() ? Emission.UNKNOWN : sum(code, MemoryUsage::getUsed);
  }

  public long maxCodeCache() {
    return sum(code, MemoryUsage::getMax);
  }

  private static long sum(List<MemoryPoolMXBean> pools, ToLongFunction<MemoryUsage> figure) {
    long sum = 0;
    for (MemoryPoolMXBean pool : pools) {
      sum += figure.applyAsLong(pool.getUsage());
    }
    return sum;
  }

  /** The JDK's count of direct buffers. Its bean would initialise file channels. */
  public long directBuffers() {
    return SharedSecrets.getJavaNioAccess().getDirectBufferPool().getMemoryUsed();
  }

  /** The application's platform threads and Linger's, without the JVM's own. */
  public long javaThreads() {
    return threads.getThreadCount();
  }

  public long loadedClasses() {
    return classes.getLoadedClassCount();
  }

  /**
   * The engine loads its classes when it first needs them, which would pass for a late start-up.
   */
  public long hostClasses() {
    return loadedClasses()
        - (JvmGauges.class.getClassLoader() instanceof HookLoader own ? own.definedClasses() : 0);
  }

  public long startTime() {
    return startTime;
  }

  public long maxDirectMemory() {
    return jdk.internal.misc.VM.maxDirectMemory();
  }

  public boolean ignoresExplicitGc() {
    return PlatformBeans.isSet("DisableExplicitGC");
  }

  public long currentThreadCpuMillis() {
    return threads.getCurrentThreadCpuTime() / 1_000_000;
  }

  public long defaultStackSize() {
    long kilobytes = Long.parseLong(PlatformBeans.valueOf("ThreadStackSize"));
    return (kilobytes == 0 ? 1024 : kilobytes) * 1024;
  }

  /** The container's memory limit, or -1 outside one. */
  public long memoryLimit() {
    return memoryLimit;
  }

  public long profilerCpuMillis() {
    long nanos = 0;
    for (Thread thread : ProfilerThread.own()) {
      nanos += Math.max(0, threads.getThreadCpuTime(Hook.idOf(thread)));
    }
    return nanos / 1_000_000;
  }

  public long profilerAllocatedBytes() {
    long bytes = 0;
    for (Thread thread : ProfilerThread.own()) {
      bytes += Math.max(0, threads.getThreadAllocatedBytes(Hook.idOf(thread)));
    }
    return bytes;
  }

  /** What NMT has committed, less the heap, stacks and "Other", which are counted elsewhere. */
  public OptionalLong committedByNmt() {
    Matcher line =
        Pattern.compile(NMT_LINE)
            .matcher(DiagnosticCommands.run("VM.native_memory summary scale=KB").orElse(""));
    OptionalLong bytes = OptionalLong.empty();
    while (line.find()) {
      long sign = line.group(1).equals("Total:") ? 1 : -1;
      bytes = OptionalLong.of(bytes.orElse(0) + sign * 1024 * Long.parseLong(line.group(2)));
    }
    return bytes;
  }
}
