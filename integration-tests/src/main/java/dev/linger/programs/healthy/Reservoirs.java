package dev.linger.programs.healthy;

import dev.linger.programs.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Two hundred histograms each keep 1,028 samples, and favour recent ones. They are full after two
 * seconds, and from then on a new sample displaces an old one. Modelled on
 * https://github.com/brettwooldridge/HikariCP/issues/529.
 */
public final class Reservoirs {
  private static final int SAMPLES = 1_028;
  private static final List<NavigableMap<Double, Sample>> HISTOGRAMS = new ArrayList<>();

  private record Sample(long micros, double weight) {}

  private Reservoirs() {}

  public static void main(String[] args) throws Exception {
    Random random = new Random(1);
    while (HISTOGRAMS.size() < 200) {
      HISTOGRAMS.add(new ConcurrentSkipListMap<>());
    }
    new Workload(args)
        .run(
            step -> {
              // Weights are logarithms, so that they cannot overflow in a long run.
              double weight = step / 200.0;
              for (NavigableMap<Double, Sample> histogram : HISTOGRAMS) {
                for (int i = 0; i < 5; i++) {
                  double priority = weight - Math.log(1 - random.nextDouble());
                  histogram.put(priority, new Sample(random.nextInt(50_000), weight));
                  if (histogram.size() > SAMPLES) {
                    histogram.pollFirstEntry();
                  }
                }
              }
            });
  }
}
