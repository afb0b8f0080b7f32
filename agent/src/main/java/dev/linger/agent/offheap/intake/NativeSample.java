package dev.linger.agent.offheap.intake;

import dev.linger.agent.sampling.Tracked;
import dev.linger.agent.source.CapturedStack;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import org.jspecify.annotations.Nullable;

/** A sampled block, region or descriptor outside the Java heap. It lives until it is released. */
public final class NativeSample extends Tracked {
  private boolean freedByCollector;

  /** Makes a sample of what the current thread has allocated. */
  NativeSample(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      @Nullable CapturedStack stack) {
    super(category, type, size, weight, bornAt, stack);
  }

  /** Makes a sample of what a native library has allocated, on a thread known only by its name. */
  public NativeSample(
      Category category,
      String type,
      long size,
      double weight,
      long bornAt,
      CapturedStack stack,
      String thread) {
    super(category, type, size, weight, bornAt, stack, thread, 0);
  }

  /** Sets the Java object that it belongs to, if there is one. */
  public void ownedBy(@Nullable Owner owner) {
    if (owner != null) {
      follow(owner.reference(), owner.hash());
      freedByCollector |= owner.frees();
    }
  }

  /** A block that is not freed is alive, unless a dead owner's cleaner is about to free it. */
  public Sample.Liveness blockLiveness() {
    return freedByCollector ? liveness() : Sample.Liveness.PROVEN;
  }

  /** When it died. One that a cleaner has released died earlier, with its owner. */
  public long diedAt(long releasedAt) {
    return freedByCollector && isMissed() ? deathTime(releasedAt) : releasedAt;
  }

  public Sample toSample(Sample.Liveness liveness, long now, double residentShare) {
    return toSample(liveness, now, Particulars.offHeap(residentShare, -1));
  }
}
