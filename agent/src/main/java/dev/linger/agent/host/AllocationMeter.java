package dev.linger.agent.host;

import org.jspecify.annotations.Nullable;

/**
 * Estimates the bytes allocated so far from the rise of the heap between collections. It serves as
 * a clock of the application's work, so it only has to be in proportion.
 */
public final class AllocationMeter {
  private long total;
  private long lastUsed = -1;
  private long lastCollection = -1;

  /**
   * Takes the heap's use now, and the latest collection if there has been one since the last call.
   */
  public long read(long used, @Nullable GcEvent collection) {
    long level = lastUsed < 0 ? used : lastUsed;
    if (collection != null) {
      // Collections that came and went unseen will each have freed about as much as this one.
      long unseen = lastCollection < 0 ? 0 : Math.max(0, collection.id() - lastCollection - 1);
      total += unseen * Math.max(0, collection.before() - collection.after());
      total += Math.max(0, collection.before() - level);
      level = collection.after();
      lastCollection = collection.id();
    }
    total += Math.max(0, used - level);
    lastUsed = used;
    return total;
  }
}
