package dev.linger.agent.sampling;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ObjIntConsumer;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Samples what takes metaspace: class loaders, each weighing its classes, and through {@link
 * ClassSamples} the classes that pile up in one loader. A class counts for one or the other.
 *
 * <p>Its listeners run on the thread that defines a class, and must not define one themselves, so
 * they use no lambda and no string concatenation. The rest runs on the VM thread.
 */
public final class LoaderSampler {
  private static final int CAPACITY = 512;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long CLASSES = UNSAFE.objectFieldOffset(ClassLoader.class, "classes");

  private final Clock clock;
  private final AdaptivePicker picker = new AdaptivePicker(64);
  private final MetaspaceModel model = new MetaspaceModel();
  private final ClassSamples classes;
  private final Queue<LoaderSample> arrivals = new ConcurrentLinkedQueue<>();
  private final Map<Integer, LoaderSample> byHash = new ConcurrentHashMap<>();
  private final SampleQueue<LoaderSample> queue = new SampleQueue<>(CAPACITY, System.nanoTime());
  private long metaspace;

  private final class Listener implements ObjIntConsumer<Class<?>> {
    private final boolean unloadsAlone;

    Listener(boolean unloadsAlone) {
      this.unloadsAlone = unloadsAlone;
    }

    @Override
    public void accept(Class<?> type, int fileSize) {
      long size = model.defined(fileSize);
      if (!ProfilerThread.isCurrent() && !isLingers(type)) {
        defined(type, size, unloadsAlone);
      }
    }
  }

  public LoaderSampler(Clock clock) {
    this.clock = clock;
    classes = new ClassSamples(clock);
    // Loads what the listeners use.
    new LoaderSample(ClassLoader.getPlatformClassLoader(), 1, 0).defined(0);
    new ClassSamples(clock).defined(Object.class, 1, ClassSample.Lifetime.JVM, 0);
  }

  /** Hears of each class that lives as long as its loader, and of the size of its class file. */
  public ObjIntConsumer<Class<?>> listener() {
    return new Listener(false);
  }

  /** The same for a hidden class that is unloaded as soon as nothing refers to it. */
  public ObjIntConsumer<Class<?>> weakListener() {
    return new Listener(true);
  }

  private static boolean isLingers(Class<?> type) {
    Module own = LoaderSampler.class.getModule();
    return own.isNamed() && type.getModule() == own;
  }

  private void defined(Class<?> type, long size, boolean unloadsAlone) {
    ClassLoader loader = type.getClassLoader();
    String kind = loader == null ? "" : loader.getClass().getName();
    // Reflection makes a loader for each class that it generates.
    if (unloadsAlone || kind.startsWith("jdk.internal.reflect.")) {
      classes.defined(type, size, ClassSample.Lifetime.OWN, 0);
    } else if (loader == null || kind.startsWith("jdk.internal.loader.ClassLoaders$")) {
      classes.defined(type, size, ClassSample.Lifetime.JVM, 0);
    } else {
      int hash = System.identityHashCode(loader);
      LoaderSample sampled = byHash.get(hash);
      if (sampled == null && !type.isHidden() && hasOneClass(loader)) {
        sampled = pick(loader, hash);
      }
      if (sampled != null) {
        sampled.defined(size);
      }
      classes.defined(type, size, ClassSample.Lifetime.LOADER, hash);
    }
  }

  /** Asking the loader's own list means that only sampled loaders need to be remembered. */
  private static boolean hasOneClass(ClassLoader loader) {
    return UNSAFE.getReference(loader, CLASSES) instanceof List<?> defined && defined.size() == 1;
  }

  private @Nullable LoaderSample pick(ClassLoader loader, int hash) {
    double standsFor = picker.pick();
    if (standsFor == 0) {
      return null;
    }
    LoaderSample picked = new LoaderSample(loader, standsFor, clock.now());
    byHash.put(hash, picked);
    arrivals.add(picked);
    return picked;
  }

  /** Takes in the new samples. Their stacks are decoded at once, as they pin other loaders. */
  void admit(Sites sites) {
    for (LoaderSample loader; (loader = arrivals.poll()) != null; ) {
      if (loader.decode(sites)) {
        queue.add(loader);
      } else {
        byHash.remove(loader.hash(), loader);
      }
    }
    picker.decay();
    classes.admit(sites);
  }

  void compact(long now, long metaspaceUsed, DeathHistory deaths) {
    double scale = model.update(metaspaceUsed);
    classes.compact(now, scale, deaths);
    for (LoaderSample loader : queue) {
      if (loader.isCollected()) {
        queue.remove(loader);
        deaths.died(loader, loader.deathTime(now));
      } else {
        loader.measure(scale, classes.piledIn(loader.hash()));
      }
    }
    queue.trim();
    byHash.values().removeIf(Tracked::isEvicted);
    metaspace = Math.round(weightBornSince(0));
  }

  /** How many loaders are sampled. Any thread may ask. */
  public int count() {
    return byHash.size();
  }

  /** The metaspace that the samples stand for. */
  public long metaspace() {
    return metaspace;
  }

  /** The samples whose holders a search should find. */
  List<Tracked> targets() {
    List<Tracked> targets = new ArrayList<>(queue.samples());
    classes.addTargets(targets);
    return targets;
  }

  double weightBornSince(long time) {
    return classes.weightBornSince(time) + queue.weightBornSince(time);
  }

  List<Sample> snapshot(long time) {
    List<Sample> samples = new ArrayList<>();
    for (LoaderSample loader : queue) {
      samples.add(loader.toSample(time));
    }
    classes.addSamples(samples, time, this::livenessOf);
    return samples;
  }

  private Sample.Liveness livenessOf(int hash) {
    LoaderSample loader = byHash.get(hash);
    return loader == null ? Sample.Liveness.PROVEN : loader.liveness();
  }
}
