package dev.linger.agent.sampling;

import org.jspecify.annotations.Nullable;

/** The weight of a sample, and its place in at most one {@link SampleQueue}. */
public abstract class QueueEntry {
  final long bornAt;
  double weight;

  // Only the queue changes these.
  @Nullable SampleQueue<?> queue;
  @Nullable QueueEntry previous;
  @Nullable QueueEntry next;
  int position;
  boolean evicted;

  QueueEntry(double weight, long bornAt) {
    this.weight = weight;
    this.bornAt = bornAt;
  }

  /** The bytes that it stands for. */
  public final double weight() {
    return weight;
  }

  public final long bornAt() {
    return bornAt;
  }

  /** Whether it has left a queue, for whatever reason, and has entered no other. */
  public final boolean isEvicted() {
    return evicted;
  }

  final void reweigh(double factor) {
    weight *= factor;
    if (queue != null) {
      queue.reposition(this);
    }
  }
}
