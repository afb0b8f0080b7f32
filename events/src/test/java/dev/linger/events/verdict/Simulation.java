package dev.linger.events.verdict;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.Suspect;
import dev.linger.events.Turnover;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/**
 * Makes the emission that the agent would write for a program given as allocation rates and
 * lifetimes. Times are in seconds.
 */
final class Simulation {
  static final double FOREVER = Double.POSITIVE_INFINITY;
  static final double MB = 1 << 20;

  private static final int STEPS = 2_000;
  private static final int PERIODS = 72;
  private static final int SIZE = 64;

  private final SplittableRandom random;
  private final double length;
  private final List<Sample> objects = new ArrayList<>();
  private final List<Turnover> turnover = new ArrayList<>();
  private final List<Suspect> findings = new ArrayList<>();
  private int collections = 100;
  private Run.Trigger trigger = Run.Trigger.REQUEST;
  private Sample.Liveness liveness = Sample.Liveness.PROVEN;
  private boolean soft;
  private long lastHeap;

  /** How long an object that is born at a time lives. */
  interface Lifetime {
    double of(double born, SplittableRandom random);
  }

  Simulation(long seed, double seconds) {
    random = new SplittableRandom(seed);
    length = seconds;
  }

  Simulation collections(int count) {
    collections = count;
    return this;
  }

  Simulation trigger(Run.Trigger why) {
    trigger = why;
    return this;
  }

  Simulation unproven() {
    liveness = Sample.Liveness.UNPROVEN;
    return this;
  }

  Simulation endingWithAFullHeap() {
    lastHeap = 8L << 30;
    return this;
  }

  Simulation softly() {
    soft = true;
    return this;
  }

  Simulation after(List<Suspect> earlier) {
    findings.addAll(earlier);
    return this;
  }

  Simulation holder(
      String name, double weight, DoubleUnaryOperator bytesPerSecond, Lifetime lifetime) {
    return holder(name, 1, weight, bytesPerSecond, lifetime);
  }

  /** Adds a static field that one site fills, sampled every {@code weight} bytes. */
  Simulation holder(
      String name, int line, double weight, DoubleUnaryOperator bytesPerSecond, Lifetime lifetime) {
    Site site =
        new Site(Category.HEAP, "shop.Item", List.of("shop.Service.fill" + name + ":" + line));
    RootPath path =
        new RootPath(
            RootPath.Kind.STATIC,
            "",
            soft,
            List.of(new Step("shop.Service", name, Step.Role.STATIC, 1, false)));
    long period = (long) Math.ceil(length * 1000 / PERIODS);
    long[][] series = new long[3][PERIODS + 1];
    double step = length / STEPS;
    double untilSample = exponential(weight);
    for (int i = 0; i < STEPS; i++) {
      double born = (i + 0.5) * step;
      for (untilSample -= bytesPerSecond.applyAsDouble(born) * step;
          untilSample < 0;
          untilSample += exponential(weight)) {
        double died = born + lifetime.of(born, random);
        if (died >= length) {
          objects.add(
              new Sample(
                  site,
                  SIZE,
                  (long) weight,
                  1,
                  (long) (born * 1000),
                  -1,
                  "main",
                  1,
                  0,
                  1,
                  -1,
                  false,
                  liveness,
                  path,
                  null));
        } else if (Math.floor(born * collections / length)
            < Math.floor(died * collections / length)) {
          // The agent knows only between which two collections a sample died.
          double noticed =
              (Math.floor(died * collections / length) + random.nextDouble())
                  * length
                  / collections;
          record(
              series,
              (int) (born * 1000 / (double) period),
              (int) (noticed * 1000 / (double) period),
              (long) weight);
        }
      }
    }
    turnover.add(
        new Turnover(site, null, period, boxed(series[0]), boxed(series[1]), boxed(series[2])));
    return this;
  }

  private static void record(long[][] series, int first, int last, long weight) {
    series[0][first] += weight;
    series[1][last] += weight;
    for (int i = first; i < last; i++) {
      series[2][i] += weight * weight;
    }
  }

  private static List<Long> boxed(long[] values) {
    return Arrays.stream(values).boxed().toList();
  }

  private double exponential(double mean) {
    return -Math.log(1 - random.nextDouble()) * mean;
  }

  Assessment assess() {
    long elapsed = (long) (length * 1000);
    List<Generation> generations =
        IntStream.rangeClosed(0, collections)
            .mapToObj(
                i ->
                    new Generation(
                        elapsed * i / Math.max(1, collections),
                        i,
                        i,
                        i == collections ? lastHeap : 0,
                        i == collections ? lastHeap : 0,
                        0,
                        0,
                        0,
                        -1,
                        -1))
            .toList();
    Run run =
        new Run(
            "jvm",
            1,
            "test",
            "test",
            0,
            0,
            elapsed,
            trigger,
            8L << 30,
            -1,
            -1,
            -1,
            4096,
            16 << 10,
            1,
            0,
            0,
            Run.Search.COMPLETE,
            0,
            0,
            0,
            List.of());
    return Assessor.assess(
        new Emission(
            run,
            objects,
            List.of(),
            List.of(),
            List.of(),
            turnover,
            generations,
            List.of(),
            List.of(),
            findings));
  }
}
