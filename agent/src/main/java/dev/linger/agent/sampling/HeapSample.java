package dev.linger.agent.sampling;

import dev.linger.agent.source.Allocation;
import dev.linger.agent.source.Survivor;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import dev.linger.hook.Hook;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** A sampled object on the Java heap. */
final class HeapSample extends Tracked implements Survivor {
  private final int length;
  private final int origin;
  private final double bias;
  private final long heapUsedAtBirth;
  private final long collectionsAtBirth;

  /** Cleared by the first collection that examines the object. Only the nursery needs it. */
  private @Nullable WeakReference<Object> sentinel;

  HeapSample(Allocation allocation, long heapUsed, long collections) {
    super(
        Category.HEAP,
        allocation.identity().type().getName(),
        allocation.size(),
        allocation.weight(),
        allocation.time(),
        allocation.stack(),
        allocation.thread().getName(),
        Hook.idOf(allocation.thread()));
    follow(WatchedObject.knownBy(allocation.identity()));
    length = allocation.identity().length();
    sentinel = allocation.sentinel();
    origin = allocation.origin();
    bias = allocation.bias();
    heapUsedAtBirth = heapUsed;
    collectionsAtBirth = collections;
  }

  @Override
  public int origin() {
    return origin;
  }

  boolean isSentinelCleared() {
    return sentinel != null && sentinel.refersTo(null);
  }

  void dropSentinel() {
    sentinel = null;
  }

  @Override
  public boolean mayHaveHiddenRoot(long collections) {
    return super.mayHaveHiddenRoot(collections)
        && (collections < 0 || collectionsAtBirth < collections);
  }

  /**
   * Describes it for an emission.
   *
   * @param collections how many the JVM has run so far
   * @param partial whether its origin went unwatched for a time
   */
  Sample toSample(Sample.Liveness liveness, long now, long collections, boolean partial) {
    long survived = Math.max(0, collections - collectionsAtBirth);
    return toSample(
        liveness, now, new Particulars(1, heapUsedAtBirth, survived, length, partial, bias));
  }
}
