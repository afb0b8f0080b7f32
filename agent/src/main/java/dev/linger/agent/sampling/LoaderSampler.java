package dev.linger.agent.sampling;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.source.ThrowableStack;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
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

  /** The smallest chunk that a loader gets, and the JVM's own record of it. */
  private static final long PER_LOADER = 1024;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long CLASSES = UNSAFE.objectFieldOffset(ClassLoader.class, "classes");

  private final Clock clock;
  private final AdaptivePicker picker = new AdaptivePicker(64);
  private final MetaspaceModel model = new MetaspaceModel();
  private final ClassSamples classes;
  private final Queue<Loader> arrivals = new ConcurrentLinkedQueue<>();
  private final Map<Integer, Loader> byHash = new ConcurrentHashMap<>();
  private final SampleQueue queue = new SampleQueue(CAPACITY, System.nanoTime());
  private long metaspace;

  private static final class Loader {
    final Tracked sample;
    final AtomicInteger classes = new AtomicInteger();
    final AtomicLong size = new AtomicLong();

    Loader(Tracked sample) {
      this.sample = sample;
    }
  }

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
    var unused =
        new Loader(new Tracked(Category.CLASS_LOADER, "", 0, 0, 0, ThrowableStack.capture()));
    new ClassSamples(clock).defined(Object.class, 1, ClassSamples.Lifetime.JVM, 0);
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
      classes.defined(type, size, ClassSamples.Lifetime.OWN, 0);
    } else if (loader == null || kind.startsWith("jdk.internal.loader.ClassLoaders$")) {
      classes.defined(type, size, ClassSamples.Lifetime.JVM, 0);
    } else {
      int hash = System.identityHashCode(loader);
      Loader sampled = byHash.get(hash);
      if (sampled == null && !type.isHidden() && hasOneClass(loader)) {
        sampled = pick(loader, hash);
      }
      if (sampled != null) {
        sampled.classes.incrementAndGet();
        sampled.size.addAndGet(size);
      }
      classes.defined(type, size, ClassSamples.Lifetime.LOADER, hash);
    }
  }

  /** Asking the loader's own list means that only sampled loaders need to be remembered. */
  private static boolean hasOneClass(ClassLoader loader) {
    return UNSAFE.getReference(loader, CLASSES) instanceof List<?> defined && defined.size() == 1;
  }

  private @Nullable Loader pick(ClassLoader loader, int hash) {
    double standsFor = picker.pick();
    if (standsFor == 0) {
      return null;
    }
    Tracked sample =
        new Tracked(
            Category.CLASS_LOADER,
            loader.getClass().getName(),
            PER_LOADER,
            PER_LOADER * standsFor,
            clock.now(),
            ThrowableStack.capture());
    sample.follow(new WeakReference<>(loader), hash);
    Loader picked = new Loader(sample);
    byHash.put(hash, picked);
    arrivals.add(picked);
    return picked;
  }

  /** Takes in the new samples. Their stacks are decoded at once, as they pin other loaders. */
  void admit(Sites sites) {
    for (Loader loader; (loader = arrivals.poll()) != null; ) {
      if (loader.sample.decode(sites)) {
        queue.add(loader.sample);
      } else {
        loader.sample.evicted = true;
      }
    }
    picker.decay();
    classes.admit(sites);
  }

  void compact(long now, long metaspaceUsed, DeathHistory deaths) {
    double scale = model.update(metaspaceUsed);
    classes.compact(now, scale, deaths);
    for (Tracked sample : queue.samples()) {
      Loader loader = byHash.get(sample.hash());
      if (sample.isCollected()) {
        deaths.died(sample, sample.deathTime(now));
        sample.evicted = true;
      } else if (loader != null) {
        double own = (double) loader.size.get() * scale - classes.piledIn(sample.hash());
        sample.resize(PER_LOADER + Math.round(Math.max(0, own)));
        sample.length = loader.classes.get();
      }
    }
    queue.removeIf(Tracked::isEvicted);
    queue.trim();
    byHash.values().removeIf(loader -> loader.sample.evicted);
    metaspace = Math.round(weightBornSince(0));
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
    double weight = classes.weightBornSince(time);
    for (Tracked sample : queue.samples()) {
      weight += sample.bornAt >= time ? sample.weight : 0;
    }
    return weight;
  }

  List<Sample> snapshot(long time) {
    List<Sample> samples = new ArrayList<>();
    for (Tracked sample : queue.samples()) {
      samples.add(sample.toSample(sample.liveness(), time, 0, 1, false));
    }
    classes.addSamples(samples, time, this::livenessOf);
    return samples;
  }

  private Sample.Liveness livenessOf(int hash) {
    Loader loader = byHash.get(hash);
    return loader == null ? Sample.Liveness.PROVEN : loader.sample.liveness();
  }
}
