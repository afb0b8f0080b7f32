package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;

/**
 * What the holders of one name held strongly, search by search.
 *
 * @param times the times of {@link HeapTotal}s, oldest first. One is left out if that search could
 *     not tell the size, because it ended early or the holder was too small to list.
 * @param lastNewEntry the time of the last search that found more entries in its collection than
 *     the search before, or {@code -1} if they are not known
 */
public record HolderHistory(
    @Label("Holder") String holder,
    @Label("Times") List<Long> times,
    @Label("Live Bytes") List<Long> bytes,
    @Label("Last New Entry") long lastNewEntry) {}
