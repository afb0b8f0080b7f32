package dev.linger.agent.offheap;

import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.host.ProcessGauges;
import dev.linger.agent.host.Readings;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Pool;
import dev.linger.events.Pool.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Reads every pool's gauge, beside the part that Linger can attribute. For the VM thread. */
public final class Pools {
  private static final int POINTS = 256;

  private final Map<Kind, Readings> histories = new EnumMap<>(Kind.class);
  private long allocatorSerial;

  /** Adds one reading of each pool, at the generation's time. */
  public void read(
      Generation now, JvmGauges gauges, NativeTracker.Gauges tracked, long classes, long threads) {
    long time = now.time();
    add(Kind.HEAP, time, now.heapAfterCollection(), now.sampledHeap());
    add(Kind.METASPACE, time, now.metaspace(), classes);
    add(Kind.CODE_CACHE, time, gauges.codeCache(), 0);
    // Netty can take its chunks past the JDK's count, which in turn has the older buffers.
    add(Kind.DIRECT, time, Math.max(gauges.directBuffers(), tracked.direct()), tracked.direct());
    add(Kind.MALLOC, time, tracked.allocator().inUse(), tracked.fromMalloc());
    // The allocator is read less often, and the times of this pool show when.
    if (tracked.allocator().serial() != allocatorSerial) {
      allocatorSerial = tracked.allocator().serial();
      add(Kind.MALLOC_FREE, time, tracked.allocator().keptFree(), 0);
    }
    add(Kind.THREADS, time, threads < 0 ? gauges.javaThreads() : threads, tracked.threads());
    add(Kind.DESCRIPTORS, time, gauges.process().descriptors(), tracked.descriptors());
    add(Kind.PROCESS, time, now.resident(), now.resident() - now.unexplained());
  }

  /** The pools of a JVM that is not being sampled. The heap's level has its garbage in it. */
  public static List<Pool> readOnce(JvmGauges gauges) {
    Pools pools = new Pools();
    ProcessGauges.Status process = gauges.process().status();
    pools.add(Kind.HEAP, 0, HeapRoom.used(), 0);
    pools.add(Kind.METASPACE, 0, gauges.metaspace(), 0);
    pools.add(Kind.CODE_CACHE, 0, gauges.codeCache(), 0);
    pools.add(Kind.DIRECT, 0, gauges.directBuffers(), 0);
    pools.add(Kind.THREADS, 0, process.threads() < 0 ? gauges.javaThreads() : process.threads(), 0);
    pools.add(Kind.DESCRIPTORS, 0, gauges.process().descriptors(), 0);
    pools.add(Kind.PROCESS, 0, gauges.resident(process), 0);
    return pools.snapshot(gauges);
  }

  private void add(Kind kind, long time, long level, long explained) {
    Readings history = histories.get(kind);
    if (history == null) {
      history = new Readings(POINTS);
      histories.put(kind, history);
    }
    history.add(time, level, explained);
  }

  /** The pools that could be read. */
  public List<Pool> snapshot(JvmGauges gauges) {
    List<Pool> pools = new ArrayList<>();
    for (Map.Entry<Kind, Readings> pool : histories.entrySet()) {
      if (!pool.getValue().isEmpty()) {
        pools.add(pool.getValue().toPool(pool.getKey(), limit(pool.getKey(), gauges)));
      }
    }
    return pools;
  }

  private static long limit(Kind kind, JvmGauges gauges) {
    return switch (kind) {
      case HEAP -> Runtime.getRuntime().maxMemory();
      case METASPACE -> gauges.maxMetaspace();
      case CODE_CACHE -> gauges.maxCodeCache();
      case DIRECT -> gauges.maxDirectMemory();
      case THREADS -> gauges.process().threadLimit();
      case DESCRIPTORS -> gauges.process().descriptorLimit();
      case PROCESS -> gauges.memoryLimit();
      case MALLOC, MALLOC_FREE, UNKNOWN -> Emission.UNKNOWN;
    };
  }
}
