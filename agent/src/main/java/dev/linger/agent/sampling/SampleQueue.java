package dev.linger.agent.sampling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * A bounded priority queue whose eviction preserves weight (VarOpt sampling). A sample's priority
 * is its weight alone, so neither old nor new ones are favoured.
 *
 * <p>To shrink, it finds the threshold at which the expected number of samples fits. Heavier ones
 * stay as they are. A lighter one stays with probability weight / threshold and then weighs the
 * threshold, so every subset keeps its expected weight. Neighbours in arrival order compete with
 * each other (pivotal sampling), which keeps the total exact and each stretch of time nearly so.
 */
public final class SampleQueue {
  private int capacity;
  private final SplittableRandom random;
  private final ArrayList<Tracked> samples = new ArrayList<>();

  public SampleQueue(int capacity, long seed) {
    this.capacity = capacity;
    this.random = new SplittableRandom(seed);
  }

  /**
   * Adds a sample. Evictions are batched: it holds up to twice its capacity until {@link #trim}.
   */
  public void add(Tracked sample) {
    samples.add(sample);
    if (samples.size() >= 2 * capacity) {
      trim();
    }
  }

  /** Changes the capacity, which takes effect at the next {@link #trim}. */
  public void capacity(int capacity) {
    this.capacity = capacity;
  }

  /** The samples in arrival order. */
  public List<Tracked> samples() {
    return Collections.unmodifiableList(samples);
  }

  public int size() {
    return samples.size();
  }

  public void removeIf(Predicate<Tracked> gone) {
    samples.removeIf(gone);
  }

  public void clear() {
    samples.clear();
  }

  public double weight() {
    return weightBornSince(Long.MIN_VALUE);
  }

  public double weightBornSince(long time) {
    double sum = 0;
    for (int i = 0; i < samples.size(); i++) {
      sum += samples.get(i).bornAt >= time ? samples.get(i).weight : 0;
    }
    return sum;
  }

  /** Evicts down to the capacity. */
  public void trim() {
    if (samples.size() <= capacity) {
      return;
    }
    double threshold = threshold();
    Tracked pending = null;
    int kept = 0;
    for (int i = 0; i < samples.size(); i++) {
      Tracked sample = samples.get(i);
      if (sample.weight >= threshold) {
        kept++;
      } else if (pending == null) {
        pending = sample;
      } else if (pending.weight + sample.weight < threshold) {
        double sum = pending.weight + sample.weight;
        boolean stays = random.nextDouble() * sum < pending.weight;
        (stays ? sample : pending).evicted = true;
        pending = stays ? pending : sample;
        pending.weight = sum;
      } else {
        double sum = pending.weight + sample.weight;
        boolean wins = random.nextDouble() * (2 * threshold - sum) < threshold - sample.weight;
        (wins ? pending : sample).weight = threshold;
        pending = wins ? sample : pending;
        pending.weight = sum - threshold;
        kept++;
      }
    }
    if (pending != null) {
      // But for rounding, what is left over weighs either nothing or the threshold.
      pending.evicted = kept >= capacity;
    }
    int size = 0;
    for (int i = 0; i < samples.size(); i++) {
      if (!samples.get(i).evicted) {
        samples.set(size++, samples.get(i));
      }
    }
    while (samples.size() > size) {
      samples.remove(samples.size() - 1);
    }
  }

  private double threshold() {
    double threshold = Double.POSITIVE_INFINITY;
    while (true) {
      int heavy = 0;
      double light = 0;
      for (int i = 0; i < samples.size(); i++) {
        double weight = samples.get(i).weight;
        if (weight >= threshold) {
          heavy++;
        } else {
          light += weight;
        }
      }
      double next = light / (capacity - heavy);
      if (heavy >= capacity || next >= threshold) {
        return threshold;
      }
      threshold = next;
    }
  }
}
