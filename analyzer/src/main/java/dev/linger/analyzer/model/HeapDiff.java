package dev.linger.analyzer.model;

import dev.linger.events.Emission;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two heaps, matched by holder.
 *
 * @param changes the holders that differ by more than {@code least} bytes, the most grown first
 * @param least what a holder can have had on a side that does not list it
 */
public record HeapDiff(
    HeapSummary before, HeapSummary after, List<Difference> changes, long least) {

  /**
   * How one holder differs. It has no bytes and no entries on a side that does not list it.
   *
   * @param held the holder as the later side has it, or else as the earlier one does
   * @param exact whether all of it was counted on both sides
   */
  public record Difference(
      HeapSummary.Held held,
      long beforeBytes,
      long afterBytes,
      long beforeEntries,
      long afterEntries,
      boolean exact) {
    public long bytes() {
      return afterBytes - beforeBytes;
    }
  }

  private record Key(String holder, boolean soft) {}

  public static HeapDiff of(HeapSummary before, HeapSummary after) {
    Map<Key, List<HeapSummary.Held>> earlier = byHolder(before);
    Map<Key, List<HeapSummary.Held>> later = byHolder(after);
    long least = Math.max(before.unlistedAtMost(), after.unlistedAtMost());
    List<Difference> changes =
        Stream.concat(later.keySet().stream(), earlier.keySet().stream())
            .distinct()
            .map(
                key ->
                    difference(
                        earlier.getOrDefault(key, List.of()),
                        later.getOrDefault(key, List.of()),
                        before.complete() && after.complete()))
            .filter(change -> Math.abs(change.bytes()) > least)
            .sorted(Comparator.comparingLong(Difference::bytes).reversed())
            .toList();
    return new HeapDiff(before, after, changes, least);
  }

  /** Two objects of one class can be two holders of one name. */
  private static Map<Key, List<HeapSummary.Held>> byHolder(HeapSummary side) {
    return side.holders().stream()
        .collect(
            Collectors.groupingBy(
                held -> new Key(held.holder(), held.soft()),
                LinkedHashMap::new,
                Collectors.toList()));
  }

  private static Difference difference(
      List<HeapSummary.Held> from, List<HeapSummary.Held> to, boolean complete) {
    return new Difference(
        (to.isEmpty() ? from : to).get(0),
        from.stream().mapToLong(HeapSummary.Held::liveBytes).sum(),
        to.stream().mapToLong(HeapSummary.Held::liveBytes).sum(),
        entries(from),
        entries(to),
        complete && Stream.concat(from.stream(), to.stream()).allMatch(HeapSummary.Held::exact));
  }

  private static long entries(List<HeapSummary.Held> parts) {
    return parts.isEmpty() || parts.stream().anyMatch(held -> held.entries() < 0)
        ? Emission.UNKNOWN
        : parts.stream().mapToLong(HeapSummary.Held::entries).sum();
  }
}
