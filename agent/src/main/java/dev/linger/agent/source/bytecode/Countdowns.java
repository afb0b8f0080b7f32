package dev.linger.agent.source.bytecode;

import dev.linger.agent.host.Clock;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.SplitMix;
import dev.linger.agent.source.Allocation;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.Identity;
import dev.linger.agent.source.ThrowableStack;
import dev.linger.agent.source.WeakReferenceRule;
import dev.linger.hook.HookAllocation;
import dev.linger.hook.HookAllocationSink;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.util.SplittableRandom;

/**
 * The allocation hook's slow path. It runs on application threads in the middle of anything, so it
 * takes no lock and loads no class.
 */
final class Countdowns implements HookAllocationSink {
  // Beside each countdown: the mean that it was drawn with, and the stripe's random state.
  private static final int MEAN = 1;
  private static final int RANDOM = 2;

  private final long[] countdowns;
  private final Instrumentation instrumentation;
  private final Clock clock;
  private final Throttle throttle;
  private final WeakReferenceRule references = new WeakReferenceRule();
  private final AllocationSource.Sink sink;

  Countdowns(
      long[] countdowns,
      Instrumentation instrumentation,
      Clock clock,
      Throttle throttle,
      AllocationSource.Sink sink) {
    this.countdowns = countdowns;
    this.instrumentation = instrumentation;
    this.clock = clock;
    this.throttle = throttle;
    this.sink = sink;
    SplittableRandom seeds = new SplittableRandom();
    for (int stripe = 0; stripe < countdowns.length; stripe += HookAllocation.STRIDE) {
      countdowns[stripe + RANDOM] = seeds.nextLong();
      countdowns[stripe] = nextCountdown(stripe);
    }
    // Loads and links what the slow path uses.
    var unusedAllocation = describe(this, 0, Throttle.chance(1, 1), 0);
    var unusedCheck = HookPoints.isInJdkInternals(0) && ProfilerThread.isCurrent();
  }

  @Override
  public long expired(Object object, long nominal, int point, int stripe) {
    if (!ProfilerThread.isCurrent()) {
      double expiryChance =
          Throttle.chance(nominal, Double.longBitsToDouble(countdowns[stripe + MEAN]));
      double chance = throttle.expired(point, nominal, expiryChance);
      long now = clock.now();
      if (uniform(stripe) * expiryChance <= chance) {
        throttle.sampled(point);
        sink.sampled(describe(object, point, chance, now));
      }
      if (!HookPoints.isInJdkInternals(point)) {
        sink.mayProbeLocals(now);
      }
    }
    return nextCountdown(stripe);
  }

  private Allocation describe(Object object, int point, double chance, long now) {
    long size = instrumentation.getObjectSize(object);
    Identity identity = Identity.of(object);
    return new Allocation(
        references.allows(object, size, (double) size / chance)
            ? identity
            : identity.withoutObject(),
        size,
        (double) size / chance,
        0,
        Thread.currentThread(),
        now,
        ThrowableStack.capture(),
        new WeakReference<>(new Object()),
        point);
  }

  /** Exponential, so that no periodic program stays in step with it. */
  private long nextCountdown(int stripe) {
    double mean = throttle.interval();
    countdowns[stripe + MEAN] = Double.doubleToRawLongBits(mean);
    return (long) (-Math.log(uniform(stripe)) * mean);
  }

  /** In (0, 1], by the SplitMix64 generator. */
  private double uniform(int stripe) {
    countdowns[stripe + RANDOM] += SplitMix.GOLDEN_GAMMA;
    return SplitMix.uniform(countdowns[stripe + RANDOM]);
  }
}
