package dev.linger.analyzer.model;

import dev.linger.events.heap.sums.HolderTotals;
import java.time.Instant;
import java.util.List;

/**
 * One side of a {@link HeapDiff}: a dump, or a saved result of {@code heap}.
 *
 * @param complete whether the search saw all of the heap
 */
public record HeapSummary(
    String name, Instant time, long liveBytes, long objects, boolean complete, List<Held> holders) {

  /**
   * One holder.
   *
   * @param entries the size of its collection, or {@code -1}
   * @param exact whether all of it was counted
   * @param type its commonest, or nothing
   * @param advice that of its known cause, or nothing
   */
  public record Held(
      String holder,
      boolean soft,
      List<String> rootPath,
      long liveBytes,
      long entries,
      boolean exact,
      String type,
      String advice) {}

  /** No holder that is not listed has more than this. */
  public long unlistedAtMost() {
    return holders.size() < HolderTotals.MOST_HOLDERS
        ? 0
        : holders.stream().mapToLong(Held::liveBytes).min().orElse(0);
  }
}
