package dev.linger.agent.offheap.state;

import dev.linger.events.Site;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reserved address ranges in order, each with its committed sub-ranges. */
public final class RegionMap {
  private final NavigableMap<Long, Region> regions = new TreeMap<>();

  /** A committed range, and the site that committed it. */
  public record Piece(long start, long end, Site site) {}

  /** A reserved range. Its site gives its category, label and stack. */
  public record Region(long start, long end, Site site, NavigableMap<Long, Piece> pieces) {
    public long size() {
      return end - start;
    }

    long committed() {
      long bytes = 0;
      for (Piece piece : pieces.values()) {
        bytes += piece.end() - piece.start();
      }
      return bytes;
    }
  }

  Collection<Region> regions() {
    return regions.values();
  }

  @Nullable Region at(long address) {
    Map.Entry<Long, Region> entry = regions.floorEntry(address);
    return entry != null && address < entry.getValue().end() ? entry.getValue() : null;
  }

  boolean isCommitted(long address) {
    Region region = at(address);
    Map.Entry<Long, Piece> piece = region == null ? null : region.pieces().floorEntry(address);
    return piece != null && address < piece.getValue().end();
  }

  /** Reserves a range. Like a fixed mapping, it replaces whatever was there. */
  void reserve(long start, long end, Site site) {
    if (start < end) {
      release(start, end);
      regions.put(start, new Region(start, end, site, new TreeMap<>()));
    }
  }

  void label(long address, String label) {
    Region region = at(address);
    if (region != null) {
      Site site = new Site(region.site().category(), label, region.site().stack());
      regions.put(region.start(), new Region(region.start(), region.end(), site, region.pieces()));
    }
  }

  /** Commits the reserved parts of a range. What was already committed passes to the new site. */
  void commit(long start, long end, Site site) {
    for (Region region : overlapping(start, end)) {
      NavigableMap<Long, Piece> pieces = region.pieces();
      long from = Math.max(start, region.start());
      long to = Math.min(end, region.end());
      cut(pieces, from, to);
      Map.Entry<Long, Piece> before = pieces.lowerEntry(from);
      if (before != null
          && before.getValue().end() == from
          && before.getValue().site().equals(site)) {
        from = before.getKey();
      }
      Piece after = pieces.get(to);
      if (after != null && after.site().equals(site)) {
        pieces.remove(to);
        to = after.end();
      }
      pieces.put(from, new Piece(from, to, site));
    }
  }

  void uncommit(long start, long end) {
    overlapping(start, end).forEach(region -> cut(region.pieces(), start, end));
  }

  void release(long start, long end) {
    for (Region region : overlapping(start, end)) {
      regions.remove(region.start());
      cut(region.pieces(), start, end);
      if (region.start() < start) {
        regions.put(
            region.start(),
            new Region(
                region.start(),
                start,
                region.site(),
                new TreeMap<>(region.pieces().headMap(start))));
      }
      if (end < region.end()) {
        regions.put(
            end,
            new Region(
                end, region.end(), region.site(), new TreeMap<>(region.pieces().tailMap(end))));
      }
    }
  }

  private List<Region> overlapping(long start, long end) {
    Region first = at(start);
    return start >= end
        ? List.of()
        : List.copyOf(regions.subMap(first == null ? start : first.start(), end).values());
  }

  private static void cut(NavigableMap<Long, Piece> pieces, long start, long end) {
    split(pieces, start);
    split(pieces, end);
    pieces.subMap(start, end).clear();
  }

  private static void split(NavigableMap<Long, Piece> pieces, long at) {
    Map.Entry<Long, Piece> entry = pieces.lowerEntry(at);
    if (entry != null && at < entry.getValue().end()) {
      Piece piece = entry.getValue();
      pieces.put(piece.start(), new Piece(piece.start(), at, piece.site()));
      pieces.put(at, new Piece(at, piece.end(), piece.site()));
    }
  }
}
