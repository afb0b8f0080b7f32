package dev.linger.events;

import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;

/**
 * The part of the heap that a search first reached through one reference. A byte counts for one
 * holder, so holders can be added up.
 *
 * @param name the reference, as {@link RootPath#holder} names it
 * @param path ends at that reference
 * @param entries the size of the collection that it refers to, or {@code -1}
 * @param types the types that take most of it, largest first, with their sums in the next two lists
 */
public record Holder(
    @Label("Holder") String name,
    @Label("Path") RootPath path,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Objects") long objects,
    @Label("Entries") long entries,
    @Label("Accuracy") Accuracy accuracy,
    @Label("Types") List<String> types,
    @Label("Bytes by Type") List<Long> typeBytes,
    @Label("Objects by Type") List<Long> typeObjects) {

  /** How a holder's size was found. */
  public enum Accuracy {
    /** Every object was counted. */
    COUNTED,
    /** A part was counted and scaled up, or collections moved much of it during the search. */
    @Fallback
    ESTIMATED,
    /** The search ended before it had seen all of it. */
    AT_LEAST
  }
}
