package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Category;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class SampleQueueTest {
  private static List<Tracked> fill(SampleQueue<Tracked> queue, List<Integer> weights) {
    List<Tracked> samples = new ArrayList<>();
    for (int weight : weights) {
      Tracked sample = new Tracked(Category.HEAP, "T", 1, weight, samples.size(), null);
      samples.add(sample);
      queue.add(sample);
    }
    queue.trim();
    return samples;
  }

  @Property(seed = "1", tries = 300)
  void keepsItsBoundItsOrderAndItsTotalWeight(
      @ForAll @Size(max = 300) List<@IntRange(min = 1, max = 1 << 24) Integer> weights,
      @ForAll @IntRange(min = 1, max = 40) int capacity,
      @ForAll long seed) {
    SampleQueue<Tracked> queue = new SampleQueue<>(capacity, seed);

    fill(queue, weights);

    assertThat(queue.size()).isEqualTo(Math.min(capacity, weights.size()));
    assertThat(queue.samples()).isSortedAccordingTo(Comparator.comparingLong(Tracked::bornAt));
    assertThat(queue.weight())
        .isCloseTo(weights.stream().mapToDouble(w -> w).sum(), withinPercentage(1e-6));
  }

  @Property(seed = "2", tries = 200)
  void neverEvictsWhatOutweighsTheLightestSurvivor(
      @ForAll @Size(min = 1, max = 200) List<@IntRange(min = 1, max = 1 << 24) Integer> weights,
      @ForAll @IntRange(min = 1, max = 20) int capacity,
      @ForAll long seed) {
    SampleQueue<Tracked> queue = new SampleQueue<>(capacity, seed);

    List<Tracked> samples = fill(queue, weights);

    double lightest = queue.samples().stream().mapToDouble(Tracked::weight).min().orElseThrow();
    assertThat(samples)
        .allMatch(
            sample ->
                !sample.isEvicted() || weights.get((int) sample.bornAt()) <= lightest * (1 + 1e-9));
  }

  @Property(seed = "4", tries = 300)
  void evictsByTheCurrentWeightsAfterRemovalsAndResizing(
      @ForAll @Size(min = 6, max = 100) List<@IntRange(min = 1, max = 1000) Integer> weights,
      @ForAll long seed) {
    SampleQueue<Tracked> queue = new SampleQueue<>(weights.size(), seed);
    List<Tracked> samples = fill(queue, weights);
    Collections.shuffle(samples, new Random(seed));
    Tracked grown = samples.get(0);
    grown.resize(1_000_000);
    double grownWeight = grown.weight();
    List<Tracked> removed = samples.subList(1, samples.size() / 3);
    removed.forEach(queue::remove);
    double total = queue.weight();

    queue.capacity(3);

    assertThat(queue.samples()).hasSize(3).contains(grown).noneMatch(removed::contains);
    assertThat(grown.weight()).isEqualTo(grownWeight);
    assertThat(queue.weight()).isCloseTo(total, withinPercentage(1e-6));
  }

  /**
   * Five standard errors, on about a thousand comparisons: under one failure in a thousand seeds.
   */
  @Property(seed = "3", tries = 40)
  void keepsEachSamplesExpectedWeight(
      @ForAll @Size(min = 10, max = 40) List<@IntRange(min = 10, max = 200) Integer> weights) {
    int rounds = 4_000;
    double[] sums = new double[weights.size()];
    double heaviest = 0;
    SplittableRandom seeds = new SplittableRandom(7);
    for (int round = 0; round < rounds; round++) {
      SampleQueue<Tracked> queue = new SampleQueue<>(5, seeds.nextLong());
      fill(queue, weights);
      for (Tracked sample : queue.samples()) {
        sums[(int) sample.bornAt()] += sample.weight();
        heaviest = Math.max(heaviest, sample.weight());
      }
    }

    for (int i = 0; i < sums.length; i++) {
      assertThat(sums[i] / rounds)
          .isCloseTo(weights.get(i), within(5 * Math.sqrt(weights.get(i) * heaviest / rounds)));
    }
  }
}
