package dev.linger.agent.source;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Says which sampled objects may be followed with a weak reference.
 *
 * <p>In the minor cycles of generational ZGC, a weak reference is a strong one. A sample would keep
 * all that its object leads to, which can be a whole tree of garbage, until a major cycle. So there
 * a sample has a reference only to a byte array that is small beside the bytes that it stands for.
 * Any other object is known by its class and its identity hash until a search finds it alive.
 */
public final class WeakReferenceRule {
  /** At most one in so many allocated bytes is kept until a major cycle. */
  private static final int RAREST_KEPT = 64;

  private final boolean strongWhileYoung;

  @SuppressWarnings("UnusedVariable") // It is read as a number.
  private volatile @Nullable Object nothing;

  /** Only on that collector does a stored null have bits that are set. */
  public WeakReferenceRule() {
    Unsafe unsafe = Unsafe.getUnsafe();
    nothing = null;
    strongWhileYoung =
        unsafe.arrayIndexScale(Object[].class) == Long.BYTES
            && unsafe.getLongVolatile(
                    this, unsafe.objectFieldOffset(WeakReferenceRule.class, "nothing"))
                != 0;
  }

  /** The size of the largest byte array, or {@link Long#MAX_VALUE} if every object may have one. */
  public long largestByteArray(double interval) {
    return strongWhileYoung ? (long) (interval / RAREST_KEPT) : Long.MAX_VALUE;
  }

  public boolean allows(Object object, long size, double weight) {
    return !strongWhileYoung || (object instanceof byte[] && size <= largestByteArray(weight));
  }
}
