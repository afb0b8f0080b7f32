package dev.linger.agent.sampling;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells which samples a collection has looked at, on any collector. A canary is a weak reference to
 * an object that nothing holds; a collection only clears it, and the VM thread notices.
 *
 * <p>A young canary's death shows that young samples older than it were looked at. An old canary is
 * held until it must have been promoted, so its death shows that the old generation was marked.
 */
final class Canaries {
  /** One more than the highest age at which HotSpot promotes. */
  private static final int PROMOTION_AGE = 16;

  private static final int MOST = 64;

  private final List<Canary> young = new ArrayList<>();
  private final List<Canary> old = new ArrayList<>();
  private final Deque<Ageing> ageing = new ArrayDeque<>();
  private long youngSeen = -1;
  private long oldSeen = -1;
  private long oldSeenAt = -1;

  private record Canary(WeakReference<Object> reference, long bornAt, long releasedAt) {}

  private record Ageing(
      Object held, WeakReference<Object> reference, long bornAt, long collections) {}

  /** Samples born before this have been through a collection. */
  long youngSeen() {
    return youngSeen;
  }

  /** Whether a collection has looked at a new sample. Its own canary covers the last moments. */
  boolean haveSeen(Tracked sample) {
    return sample.bornAt < youngSeen || (sample.canary != null && sample.canary.refersTo(null));
  }

  /** Samples born before this have been through a marking of the old generation. */
  long oldSeen() {
    return oldSeen;
  }

  /** That marking began after this time. */
  long oldSeenAt() {
    return oldSeenAt;
  }

  /** Whether a collection has cleared a canary since the last call. */
  boolean poll(long now, long collections) {
    Canary deadYoung = takeDead(young);
    Canary deadOld = takeDead(old);
    if (deadYoung != null) {
      youngSeen = deadYoung.bornAt();
    }
    if (deadOld != null) {
      oldSeen = deadOld.bornAt();
      oldSeenAt = deadOld.releasedAt();
    }
    add(young, new Canary(new WeakReference<>(new Object()), now, now));
    if (ageing.isEmpty() || ageing.getLast().collections() != collections) {
      Object held = new Object();
      ageing.add(new Ageing(held, new WeakReference<>(held), now, collections));
    }
    while (collections - ageing.getFirst().collections() > PROMOTION_AGE) {
      Ageing aged = ageing.remove();
      add(old, new Canary(aged.reference(), aged.bornAt(), now));
    }
    return deadYoung != null || deadOld != null;
  }

  private static @Nullable Canary takeDead(List<Canary> canaries) {
    for (int i = canaries.size() - 1; i >= 0; i--) {
      Canary canary = canaries.get(i);
      if (canary.reference().refersTo(null)) {
        canaries.subList(0, i + 1).clear();
        return canary;
      }
    }
    return null;
  }

  private static void add(List<Canary> canaries, Canary canary) {
    if (canaries.size() == MOST) {
      for (int i = MOST - 2; i > 0; i -= 2) {
        canaries.remove(i);
      }
    }
    canaries.add(canary);
  }
}
