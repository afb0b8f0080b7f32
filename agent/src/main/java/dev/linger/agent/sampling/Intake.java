package dev.linger.agent.sampling;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.instrument.HookPoints;
import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.hook.Hook;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * The allocation hook's slow path. It runs on application threads in the middle of anything, so it
 * takes no lock and, once {@linkplain #rehearse rehearsed}, loads no class.
 */
public final class Intake {
  /** Holds what one thread samples between two ticks of a hunt. */
  private static final int RECORDER_CAPACITY = 2048;

  // Beside each countdown: the mean that it was drawn with, and the stripe's random state.
  private static final int MEAN = 1;
  private static final int RANDOM = 2;

  private final long[] countdowns;
  private final Instrumentation instrumentation;
  private final Clock clock;
  private final Throttle throttle;
  private final LocalProbes probes;
  private final Recorders<Buffer> recorders = new Recorders<>(Buffer::new);
  private volatile long heapUsed = Emission.UNKNOWN;
  private volatile long collections;

  /** One thread's new samples. When full it thins itself, and loses no weight. */
  private static final class Buffer extends Recorder {
    final SampleQueue samples = new SampleQueue(RECORDER_CAPACITY, System.nanoTime());
  }

  Intake(
      long[] countdowns,
      Instrumentation instrumentation,
      Clock clock,
      Throttle throttle,
      LocalProbes probes) {
    this.countdowns = countdowns;
    this.instrumentation = instrumentation;
    this.clock = clock;
    this.throttle = throttle;
    this.probes = probes;
    SplittableRandom seeds = new SplittableRandom();
    for (int stripe = 0; stripe < countdowns.length; stripe += Hook.STRIDE) {
      countdowns[stripe + RANDOM] = seeds.nextLong();
      countdowns[stripe] = nextCountdown(stripe);
    }
    rehearse();
  }

  /** Handles an expired countdown, and returns the next. */
  public long expired(Object object, long nominal, int point, int stripe) {
    if (!ProfilerThread.isCurrent()) {
      double expiryChance =
          Throttle.chance(nominal, Double.longBitsToDouble(countdowns[stripe + MEAN]));
      double chance = throttle.expired(point, nominal, expiryChance);
      long now = clock.now();
      if (uniform(stripe) * expiryChance <= chance) {
        throttle.sampled(point, nominal);
        record(object, point, chance, now);
      }
      if (!HookPoints.isDelicate(point)) {
        probes.probeIfDue(now);
      }
    }
    return nextCountdown(stripe);
  }

  private void record(Object object, int point, double chance, long now) {
    long size = instrumentation.getObjectSize(object);
    Tracked sample =
        new Tracked(
            Category.HEAP,
            object.getClass().getName(),
            size,
            (double) size / chance,
            now,
            Trace.capture());
    sample.follow(new WeakReference<>(object), System.identityHashCode(object));
    sample.length = object.getClass().isArray() ? Array.getLength(object) : -1;
    sample.canary = new WeakReference<>(new Object());
    sample.point = point;
    sample.heapUsed = heapUsed;
    sample.collectionsAtBirth = collections;
    Buffer buffer = recorders.enter();
    if (buffer != null) {
      try {
        buffer.samples.add(sample);
      } finally {
        buffer.state = Recorder.IDLE;
      }
    }
  }

  /** Exponential, so that no periodic program stays in step with it. */
  private long nextCountdown(int stripe) {
    double mean = throttle.interval();
    countdowns[stripe + MEAN] = Double.doubleToRawLongBits(mean);
    return (long) (-Math.log(uniform(stripe)) * mean);
  }

  /** In (0, 1], by the SplitMix64 generator. */
  private double uniform(int stripe) {
    countdowns[stripe + RANDOM] += 0x9E3779B97F4A7C15L;
    return Dice.uniform(countdowns[stripe + RANDOM]);
  }

  void collected(long heapAfter, long collectionsSoFar) {
    heapUsed = heapAfter;
    collections = collectionsSoFar;
  }

  /** Brings the threads inside to a safepoint, and takes their samples. */
  void drain(Duration timeout, Consumer<Tracked> receiver) {
    recorders.retire(
        timeout,
        buffer -> {
          buffer.samples.samples().forEach(receiver);
          buffer.samples.clear();
        });
  }

  /** Runs the slow path once, which loads and links all that it uses. */
  private void rehearse() {
    for (int i = 0; i < 2; i++) {
      record(new int[0], 0, Throttle.chance(1, 1), 0);
    }
    SampleQueue full = new SampleQueue(1, 0);
    drain(Duration.ZERO, full::add);
    var unused = HookPoints.isDelicate(0) && ProfilerThread.isCurrent();
  }
}
