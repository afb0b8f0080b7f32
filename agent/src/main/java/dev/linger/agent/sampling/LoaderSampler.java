package dev.linger.agent.sampling;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.source.Trace;
import dev.linger.events.Category;
import java.lang.ref.WeakReference;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Samples class loaders, each weighing its estimated metaspace. The JVM gives no figure for one
 * loader, so the growth of metaspace is shared out by the size of the class files.
 */
final class LoaderSampler implements ClassCatalog.Listener {
  private static final int CAPACITY = 512;

  /** The smallest chunk that a loader gets, and the JVM's own record of it. */
  private static final long PER_LOADER = 1024;

  private final ClassCatalog catalog;
  private final Clock clock;
  private final Queue<Loader> arrivals = new ConcurrentLinkedQueue<>();
  private final AtomicLong seen = new AtomicLong();
  private final IdentityHashMap<Tracked, ClassCatalog.Loader> classes = new IdentityHashMap<>();
  private final SampleQueue queue = new SampleQueue(CAPACITY, System.nanoTime());
  private volatile double chance = 1;
  private long metaspaceAtStart = -1;
  private long bytesAtStart;
  private double metaspacePerByte = 1;

  private record Loader(Tracked sample, ClassCatalog.Loader classes) {}

  LoaderSampler(ClassCatalog catalog, Clock clock) {
    this.catalog = catalog;
    this.clock = clock;
    arrivals.add(
        new Loader(
            new Tracked(Category.CLASS_LOADER, "", 0, Dice.uniform(0), 0, null),
            new ClassCatalog.Loader()));
    arrivals.clear();
  }

  @Override
  public void firstClass(ClassLoader loader, ClassCatalog.Loader defined) {
    double odds = chance;
    String type = loader.getClass().getName();
    // The JDK's own loaders are the built-in ones, and those of reflection, one to a method.
    if (!type.startsWith("jdk.internal.reflect.")
        && !type.startsWith("jdk.internal.loader.ClassLoaders$")
        && !ProfilerThread.isCurrent()
        && Dice.uniform(seen.incrementAndGet()) <= odds) {
      Tracked sample =
          new Tracked(
              Category.CLASS_LOADER,
              type,
              PER_LOADER,
              PER_LOADER / odds,
              clock.now(),
              Trace.capture());
      sample.follow(new WeakReference<>(loader), System.identityHashCode(loader));
      arrivals.add(new Loader(sample, defined));
    }
  }

  /** Takes in the new loaders. Their stacks are decoded at once, as they pin other loaders. */
  void admit(Sites sites) {
    int count = 0;
    for (Loader loader; (loader = arrivals.poll()) != null; count++) {
      if (loader.sample().decode(sites)) {
        classes.put(loader.sample(), loader.classes());
        queue.add(loader.sample());
      }
    }
    chance = count > CAPACITY / 8 ? chance / 2 : Math.min(1, chance * 1.25);
  }

  void compact(long now, long metaspace, Ledger ledger) {
    if (metaspaceAtStart < 0) {
      metaspaceAtStart = metaspace;
      bytesAtStart = catalog.definedBytes();
    }
    long defined = catalog.definedBytes() - bytesAtStart;
    if (defined > 1 << 20) {
      metaspacePerByte =
          Math.max(0.5, Math.min(3, (double) (metaspace - metaspaceAtStart) / (double) defined));
    }
    classes.forEach(
        (sample, loader) -> {
          sample.resize(PER_LOADER + Math.round((double) loader.bytes() * metaspacePerByte));
          sample.length = loader.classes();
        });
    queue.removeIf(
        sample -> {
          if (sample.isCollected()) {
            ledger.died(sample, sample.deathTime(now));
            sample.evicted = true;
          }
          return sample.evicted;
        });
    queue.trim();
    classes.keySet().removeIf(Tracked::isEvicted);
  }

  SampleQueue queue() {
    return queue;
  }
}
