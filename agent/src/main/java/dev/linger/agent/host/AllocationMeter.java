package dev.linger.agent.host;

import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes that the application has allocated so far, from the rise of the heap between
 * collections. It serves as a clock of the application's work, so it only has to be in proportion,
 * and to stand still while nothing but Linger runs.
 */
public final class AllocationMeter {
  /**
   * The heap's use shows an allocation only once its region is full, and regions are this large.
   */
  private static final long MOST_UNSEEN = 32 << 20;

  private long total;
  private long lastUsed = -1;
  private long lastCollection = -1;
  private long lastOwn;
  private long ownUnseen;

  /**
   * Takes the heap's use now, and the latest collection if there has been one since the last call.
   *
   * @param own all that Linger's threads have allocated
   */
  public long read(long used, @Nullable GcEvent collection, long own) {
    ownUnseen += lastUsed < 0 ? 0 : Math.max(0, own - lastOwn);
    lastOwn = own;
    long rise = rise(used, collection);
    total += Math.max(0, rise - ownUnseen);
    ownUnseen = Math.min(MOST_UNSEEN, Math.max(0, ownUnseen - rise));
    return total;
  }

  private long rise(long used, @Nullable GcEvent collection) {
    long level = lastUsed < 0 ? used : lastUsed;
    long rise = 0;
    if (collection != null) {
      // Collections that came and went unseen will each have freed about as much as this one.
      long unseen = lastCollection < 0 ? 0 : Math.max(0, collection.id() - lastCollection - 1);
      rise += unseen * Math.max(0, collection.before() - collection.after());
      rise += Math.max(0, collection.before() - level);
      level = collection.after();
      lastCollection = collection.id();
    }
    // The heap can fall before its collection is reported, which then counts from the old level.
    lastUsed = Math.max(level, used);
    return rise + lastUsed - level;
  }
}
