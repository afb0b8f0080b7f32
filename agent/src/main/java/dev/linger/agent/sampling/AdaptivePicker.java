package dev.linger.agent.sampling;

import dev.linger.agent.host.SplitMix;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Picks every event while they are few, and then with a chance that falls as more of them come. */
final class AdaptivePicker {
  private final int certain;
  private final AtomicInteger recent = new AtomicInteger();
  private final AtomicLong seed = new AtomicLong(System.nanoTime());

  /** It picks about {@code certain} events from one {@link #decay} to the next. */
  AdaptivePicker(int certain) {
    this.certain = certain;
  }

  /** How many events this one stands for if it is picked, else 0. */
  double pick() {
    double standsFor = Math.max(1, (double) recent.incrementAndGet() / certain);
    return SplitMix.uniform(seed.addAndGet(SplitMix.GOLDEN_GAMMA)) * standsFor <= 1 ? standsFor : 0;
  }

  void decay() {
    recent.set(recent.get() / 2);
  }
}
