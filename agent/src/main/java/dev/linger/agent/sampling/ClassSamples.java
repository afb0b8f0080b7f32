package dev.linger.agent.sampling;

import dev.linger.agent.host.Clock;
import dev.linger.agent.sampling.ClassSample.Lifetime;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.events.Site;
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

  private final Clock clock;
  private final AdaptivePicker picker = new AdaptivePicker(8);
  private final Queue<ClassSample> arrivals = new ConcurrentLinkedQueue<>();
  private final List<ClassSample> samples = new ArrayList<>();

  // Apart, so that an application's own many classes do not crowd out the generated ones.
  private final SampleQueue<ClassSample> generated = new SampleQueue<>(384, System.nanoTime());
  private final SampleQueue<ClassSample> loadedByName = new SampleQueue<>(128, System.nanoTime());

  private final Map<Integer, Double> piled = new HashMap<>();
  private double scale = 1;
  private boolean changed;

  ClassSamples(Clock clock) {
    this.clock = clock;
  }

  /** Runs on the defining thread. {@code loader} is the identity hash of the class's loader. */
  void defined(Class<?> type, long size, Lifetime lifetime, int loader) {
    double standsFor = picker.pick();
    if (standsFor > 0) {
      arrivals.add(new ClassSample(type, size, standsFor, clock.now(), lifetime, loader));
    }
  }

  void admit(Sites sites) {
    for (ClassSample sample; (sample = arrivals.poll()) != null; ) {
      sample.relabel(Category.CLASSES, NamePattern.of(sample.name));
      if (sample.decode(sites)) {
        sample.measure(scale);
        sample.family = sample.site().family();
        samples.add(sample);
        queueOf(sample).add(sample);
        changed = true;
      }
    }
    picker.decay();
  }

  private SampleQueue<ClassSample> queueOf(ClassSample sample) {
    return sample.site().isLoadedByName() ? loadedByName : generated;
  }

  void compact(long now, double metaspacePerByte, DeathHistory deaths) {
    changed |= metaspacePerByte != scale;
    scale = metaspacePerByte;
    for (ClassSample sample : samples) {
      if (!sample.isEvicted() && sample.isCollected()) {
        if (sample.counts || sample.lifetime == Lifetime.OWN) {
          deaths.died(sample, sample.deathTime(now));
        }
        queueOf(sample).remove(sample);
        changed = true;
      }
    }
    if (changed) {
      changed = false;
      generated.trim();
      loadedByName.trim();
      samples.removeIf(Tracked::isEvicted);
      for (ClassSample sample : samples) {
        sample.measure(scale);
      }
      joinNames();
      findPiles();
    }
  }

  /** Gives all that one stack generates one pattern, which covers random names too. */
  private void joinNames() {
    Map<List<String>, String> patterns = new HashMap<>();
    for (Tracked sample : generated) {
      patterns.merge(sample.site().stack(), sample.site().type(), NamePattern::join);
    }
    for (Tracked sample : generated) {
      String pattern = patterns.getOrDefault(sample.site().stack(), "");
      if (!pattern.equals(sample.site().type())) {
        sample.relabel(Category.CLASSES, pattern);
      }
    }
  }

  private void findPiles() {
    Map<String, List<ClassSample>> families = new HashMap<>();
    for (ClassSample sample : samples) {
      sample.counts = sample.lifetime != Lifetime.LOADER;
      if (!sample.counts) {
        families.computeIfAbsent(sample.family, family -> new ArrayList<>()).add(sample);
      }
    }
    piled.clear();
    for (List<ClassSample> family : families.values()) {
      Map<Integer, Integer> inLoader = new HashMap<>();
      for (ClassSample sample : family) {
        inLoader.merge(sample.loader, 1, Integer::sum);
      }
      for (ClassSample sample : family) {
        int together = inLoader.getOrDefault(sample.loader, 0);
        sample.counts = together >= PILE && 2 * together > family.size();
        if (sample.counts) {
          piled.merge(sample.loader, sample.weight, Double::sum);
        }
      }
    }
  }

  /** The bytes that do not count for the loader with this identity hash. */
  double piledIn(int loader) {
    return piled.getOrDefault(loader, 0.0);
  }

  void addTargets(List<Tracked> targets) {
    for (ClassSample sample : samples) {
      if (sample.lifetime == Lifetime.OWN && !sample.isEvicted()) {
        targets.add(sample);
      }
    }
  }

  double weightBornSince(long time) {
    double weight = 0;
    for (ClassSample sample : samples) {
      weight += sample.counts && !sample.isEvicted() && sample.bornAt >= time ? sample.weight : 0;
    }
    return weight;
  }

  void addSamples(List<Sample> described, long time, IntFunction<Sample.Liveness> ofLoader) {
    for (ClassSample sample : samples) {
      if (sample.counts && !sample.isEvicted() && sample.bornAt <= time) {
        Sample.Liveness liveness =
            sample.lifetime == Lifetime.JVM
                ? Sample.Liveness.PROVEN
                : sample.lifetime == Lifetime.OWN
                    ? sample.liveness()
                    : ofLoader.apply(sample.loader);
        described.add(sample.toSample(liveness, time));
      }
    }
  }
}
