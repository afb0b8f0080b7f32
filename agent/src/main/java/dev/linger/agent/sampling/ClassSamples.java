package dev.linger.agent.sampling;

import dev.linger.agent.host.Clock;
import dev.linger.agent.source.CapturedStack;
import dev.linger.agent.source.ThrowableStack;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;

/**
 * Samples of single classes, by {@link Site#family family}.
 *
 * <p>A class in one of the application's loaders counts for that loader, unless its family piles up
 * there: many of it are in that one loader, and fewer in all others. Where a family is spread over
 * loaders, it is the loaders that multiply.
 */
final class ClassSamples {
  private static final int PILE = 8;

  /** What keeps a class loaded. */
  enum Lifetime {
    /** It is in one of the JDK's own loaders. */
    JVM,
    LOADER,
    /** It is unloaded once nothing refers to it. */
    OWN
  }

  private final Clock clock;
  private final AdaptivePicker picker = new AdaptivePicker(8);
  private final Queue<Entry> arrivals = new ConcurrentLinkedQueue<>();
  private final List<Entry> entries = new ArrayList<>();

  // Apart, so that an application's own many classes do not crowd out the generated ones.
  private final SampleQueue generated = new SampleQueue(384, System.nanoTime());
  private final SampleQueue loadedByName = new SampleQueue(128, System.nanoTime());

  private final Map<Integer, Double> piled = new HashMap<>();
  private double scale = 1;
  private boolean changed;

  private static final class Entry {
    final Tracked sample;
    final String name;
    final long nominal;
    final Lifetime lifetime;
    final int loader;
    String family = "";
    boolean counts;

    Entry(Tracked sample, String name, Lifetime lifetime, int loader) {
      this.sample = sample;
      this.name = name;
      this.nominal = sample.size;
      this.lifetime = lifetime;
      this.loader = loader;
    }
  }

  /** The stack of a class that was asked for by name starts where it was asked for. */
  private static final class DefiningStack implements CapturedStack {
    private final CapturedStack whole = ThrowableStack.capture();

    @Override
    public List<String> frames() {
      List<String> frames = whole.frames();
      for (int i = 0; i < frames.size(); i++) {
        if (Site.loadsByName(frames.get(i))) {
          return frames.subList(i, frames.size());
        }
      }
      return frames;
    }
  }

  ClassSamples(Clock clock) {
    this.clock = clock;
  }

  /** Runs on the defining thread. {@code loader} is the identity hash of the class's loader. */
  void defined(Class<?> type, long size, Lifetime lifetime, int loader) {
    double standsFor = picker.pick();
    if (standsFor > 0) {
      Tracked sample =
          new Tracked(
              Category.CLASSES,
              "",
              size,
              (double) size * standsFor,
              clock.now(),
              new DefiningStack());
      sample.follow(new WeakReference<>(type), System.identityHashCode(type));
      arrivals.add(new Entry(sample, type.getName(), lifetime, loader));
    }
  }

  void admit(Sites sites) {
    for (Entry entry; (entry = arrivals.poll()) != null; ) {
      Tracked sample = entry.sample;
      sample.relabel(Category.CLASSES, NamePattern.of(entry.name));
      if (sample.decode(sites)) {
        sample.resize(Math.round((double) entry.nominal * scale));
        entry.family = sample.site().family();
        entries.add(entry);
        (sample.site().isLoadedByName() ? loadedByName : generated).add(sample);
        changed = true;
      }
    }
    picker.decay();
  }

  void compact(long now, double metaspacePerByte, DeathHistory deaths) {
    changed |= metaspacePerByte != scale;
    scale = metaspacePerByte;
    for (Entry entry : entries) {
      Tracked sample = entry.sample;
      if (!sample.evicted && sample.isCollected()) {
        if (entry.counts || entry.lifetime == Lifetime.OWN) {
          deaths.died(sample, sample.deathTime(now));
        }
        sample.evicted = true;
        changed = true;
      }
    }
    if (changed) {
      changed = false;
      for (SampleQueue queue : List.of(generated, loadedByName)) {
        queue.removeIf(Tracked::isEvicted);
        queue.trim();
      }
      entries.removeIf(entry -> entry.sample.evicted);
      for (Entry entry : entries) {
        entry.sample.resize(Math.round((double) entry.nominal * scale));
      }
      joinNames();
      findPiles();
    }
  }

  /** Gives all that one stack generates one pattern, which covers random names too. */
  private void joinNames() {
    Map<List<String>, String> patterns = new HashMap<>();
    for (Tracked sample : generated.samples()) {
      patterns.merge(sample.site().stack(), sample.site().type(), NamePattern::join);
    }
    for (Tracked sample : generated.samples()) {
      String pattern = patterns.getOrDefault(sample.site().stack(), "");
      if (!pattern.equals(sample.site().type())) {
        sample.relabel(Category.CLASSES, pattern);
      }
    }
  }

  private void findPiles() {
    Map<String, List<Entry>> families = new HashMap<>();
    for (Entry entry : entries) {
      entry.counts = entry.lifetime != Lifetime.LOADER;
      if (!entry.counts) {
        families.computeIfAbsent(entry.family, family -> new ArrayList<>()).add(entry);
      }
    }
    piled.clear();
    for (List<Entry> family : families.values()) {
      Map<Integer, Integer> inLoader = new HashMap<>();
      for (Entry entry : family) {
        inLoader.merge(entry.loader, 1, Integer::sum);
      }
      for (Entry entry : family) {
        int together = inLoader.getOrDefault(entry.loader, 0);
        entry.counts = together >= PILE && 2 * together > family.size();
        if (entry.counts) {
          piled.merge(entry.loader, entry.sample.weight, Double::sum);
        }
      }
    }
  }

  /** The bytes that do not count for the loader with this identity hash. */
  double piledIn(int loader) {
    return piled.getOrDefault(loader, 0.0);
  }

  void addTargets(List<Tracked> targets) {
    for (Entry entry : entries) {
      if (entry.lifetime == Lifetime.OWN && !entry.sample.evicted) {
        targets.add(entry.sample);
      }
    }
  }

  double weightBornSince(long time) {
    double weight = 0;
    for (Entry entry : entries) {
      Tracked sample = entry.sample;
      weight += entry.counts && !sample.evicted && sample.bornAt >= time ? sample.weight : 0;
    }
    return weight;
  }

  void addSamples(List<Sample> samples, long time, IntFunction<Sample.Liveness> ofLoader) {
    for (Entry entry : entries) {
      Tracked sample = entry.sample;
      if (entry.counts && !sample.evicted && sample.bornAt <= time) {
        Sample.Liveness liveness =
            entry.lifetime == Lifetime.JVM
                ? Sample.Liveness.PROVEN
                : entry.lifetime == Lifetime.OWN ? sample.liveness() : ofLoader.apply(entry.loader);
        samples.add(sample.toSample(liveness, time, 0, 1, false));
      }
    }
  }
}
