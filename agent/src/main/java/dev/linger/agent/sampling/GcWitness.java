package dev.linger.agent.sampling;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which samples a collection has examined, on any collector. A sentinel is a weak reference
 * to an object that nothing holds; a collection only clears it, and the VM thread notices.
 *
 * <p>A young sentinel's death shows that young samples older than it were examined. An old sentinel
 * is held until it must have been promoted, so its death shows that the old generation was marked.
 */
final class GcWitness {
  /** One more than the highest age at which HotSpot promotes. */
  private static final int PROMOTION_AGE = 16;

  private static final int MOST = 64;

  private final List<Sentinel> young = new ArrayList<>();
  private final List<Sentinel> old = new ArrayList<>();
  private final Deque<Ageing> ageing = new ArrayDeque<>();
  private long youngSeen = -1;
  private long oldSeen = -1;
  private long oldSeenAt = -1;

  private record Sentinel(WeakReference<Object> reference, long bornAt, long releasedAt) {}

  private record Ageing(
      Object held, WeakReference<Object> reference, long bornAt, long collections) {}

  /** Samples born before this have been through a collection. */
  long youngSeen() {
    return youngSeen;
  }

  /** Whether a collection has examined a new sample. Its own sentinel covers the last moments. */
  boolean hasExamined(HeapSample sample) {
    return sample.bornAt < youngSeen || sample.isSentinelCleared();
  }

  /** Samples born before this have been through a marking of the old generation. */
  long oldSeen() {
    return oldSeen;
  }

  /** That marking began after this time. */
  long oldSeenAt() {
    return oldSeenAt;
  }

  /** Whether a collection has cleared a sentinel since the last call. */
  boolean poll(long now, long collections) {
    Sentinel deadYoung = takeDead(young);
    Sentinel deadOld = takeDead(old);
    if (deadYoung != null) {
      youngSeen = deadYoung.bornAt();
    }
    if (deadOld != null) {
      oldSeen = deadOld.bornAt();
      oldSeenAt = deadOld.releasedAt();
    }
    add(young, new Sentinel(new WeakReference<>(new Object()), now, now));
    if (ageing.isEmpty() || ageing.getLast().collections() != collections) {
      Object held = new Object();
      ageing.add(new Ageing(held, new WeakReference<>(held), now, collections));
    }
    while (collections - ageing.getFirst().collections() > PROMOTION_AGE) {
      Ageing aged = ageing.remove();
      add(old, new Sentinel(aged.reference(), aged.bornAt(), now));
    }
    return deadYoung != null || deadOld != null;
  }

  private static @Nullable Sentinel takeDead(List<Sentinel> sentinels) {
    for (int i = sentinels.size() - 1; i >= 0; i--) {
      Sentinel sentinel = sentinels.get(i);
      if (sentinel.reference().refersTo(null)) {
        sentinels.subList(0, i + 1).clear();
        return sentinel;
      }
    }
    return null;
  }

  private static void add(List<Sentinel> sentinels, Sentinel sentinel) {
    if (sentinels.size() == MOST) {
      for (int i = MOST - 2; i > 0; i -= 2) {
        sentinels.remove(i);
      }
    }
    sentinels.add(sentinel);
  }
}
