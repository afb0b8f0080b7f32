package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import org.jspecify.annotations.Nullable;

/**
 * What one holder held strongly, search by search. In format version 2, all holders of one name
 * share a history, which has no path and no entries.
 *
 * @param times the times of {@link HeapTotal}s, oldest first. One is left out if that search could
 *     not tell the size, because it ended early or the holder was too small to list.
 * @param lastNewEntry when its collection was last seen to have gained an entry, or {@code -1} if
 *     its entries are not known
 * @param path the holder's path in the last search that listed it
 * @param entryTimes when its entries were counted, by a search or in between. Of a stretch without
 *     change, only the ends are kept.
 */
public record HolderHistory(
    @Label("Holder") String holder,
    @Label("Times") List<Long> times,
    @Label("Live Bytes") List<Long> bytes,
    @Label("Last New Entry") long lastNewEntry,
    @Label("Path") @Nullable RootPath path,
    @Label("Times of Entries") List<Long> entryTimes,
    @Label("Entries") List<Long> entries) {

  /** Its size in the latest search that counted it, or zero. */
  public long latestBytes() {
    return bytes.isEmpty() ? 0 : bytes.get(bytes.size() - 1);
  }
}
