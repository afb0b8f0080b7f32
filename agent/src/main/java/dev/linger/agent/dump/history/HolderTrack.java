package dev.linger.agent.dump.history;

import dev.linger.agent.chains.CollectionField;
import dev.linger.agent.host.Readings;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.RootPath;
import dev.linger.events.Step;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One holder's sizes in the searches that a {@link HolderLog} keeps, and its entries in between.
 */
final class HolderTrack {
  private static final int MOST_COUNTS = 96;

  /**
   * Counting keeps a field's owner alive through a concurrent marking, even if the application has
   * dropped it. Such a count no longer changes, so the gaps grow to this share of the time since
   * the last sign of life, until a marking fits between two counts.
   */
  private static final double IDLE_GAP = 1.0 / 4;

  private final NavigableMap<Long, Long> sizes = new TreeMap<>();
  private Holder latest;
  private List<CollectionField> fields = List.of();
  private @Nullable Readings counts;
  private long entries = Emission.UNKNOWN;
  private long lastNewEntry = Emission.UNKNOWN;

  /** The most entries that it had had by the last search. */
  private long knownPeak;

  /** The bytes by which the last search found it larger than any search before. */
  private long beyondPeak;

  private long peakEntries;
  private long lastSignOfLife;
  private long nextCount;

  HolderTrack(Holder holder) {
    latest = holder;
  }

  /** What a holder is known by: its name and, as there may be several, the name before it. */
  static String keyOf(Holder holder) {
    String before = RootPath.holderName(holder.path().root());
    List<Step> steps = holder.path().steps();
    for (int i = 0; i < steps.size() - 1; i++) {
      before = steps.get(i).isNamed() ? steps.get(i).name() : before;
    }
    boolean isStatic = !steps.isEmpty() && steps.get(steps.size() - 1).role() == Step.Role.STATIC;
    return isStatic ? holder.name() : String.join(" ", before, holder.name());
  }

  String name() {
    return latest.name();
  }

  /** Takes note of a search that has listed it. */
  void listed(long time, Holder holder, List<CollectionField> collections) {
    latest = holder;
    fields = collections.isEmpty() && holder.entries() == 0 ? fields : collections;
    lastSignOfLife = time;
    nextCount = time;
    counted(time, holder.entries());
  }

  void sized(long time, long bytes) {
    sizes.merge(time, bytes, Long::sum);
  }

  void redate(long from, long to) {
    Long bytes = sizes.get(from);
    if (bytes != null) {
      sizes.put(to, bytes);
      sizes.remove(from);
    }
  }

  void forget(long time) {
    sizes.remove(time);
  }

  long peak() {
    return peakBefore(Long.MAX_VALUE);
  }

  private long peakBefore(long time) {
    long peak = 0;
    for (long bytes : sizes.headMap(time).values()) {
      peak = Math.max(peak, bytes);
    }
    return peak;
  }

  /** Counts its entries, if a search has found where they are. */
  void count(long now) {
    if (now < nextCount) {
      return;
    }
    long sum = fields.isEmpty() ? Emission.UNKNOWN : 0;
    for (int i = 0; i < fields.size() && sum >= 0; i++) {
      long more = fields.get(i).entries();
      sum = more < 0 ? Emission.UNKNOWN : sum + more;
    }
    lastSignOfLife = sum == entries || sum < 0 ? lastSignOfLife : now;
    nextCount = now + Math.round((double) (now - lastSignOfLife) * IDLE_GAP);
    counted(now, sum);
  }

  private void counted(long time, long count) {
    if (count >= 0) {
      counts = counts == null ? new Readings(MOST_COUNTS) : counts;
      counts.addCount(time, count);
      lastNewEntry = count > entries ? time : lastNewEntry;
      peakEntries = Math.max(peakEntries, count);
      entries = count;
    }
  }

  /** Its gain in the last search, and that of the entries since, if they are like the others. */
  double recentGrowth() {
    double bytesPerEntry = (double) latest.liveBytes() / (double) Math.max(1, latest.entries());
    return (double) beyondPeak + (double) Math.max(0, entries - knownPeak) * bytesPerEntry;
  }

  /** Takes note of a search, which has seen whatever it had gained. */
  void searched(long time) {
    knownPeak = peakEntries;
    beyondPeak = Math.max(0, sizes.getOrDefault(time, 0L) - peakBefore(time));
  }

  HolderHistory history() {
    return new HolderHistory(
        latest.name(),
        List.copyOf(sizes.keySet()),
        List.copyOf(sizes.values()),
        lastNewEntry,
        latest.path(),
        counts == null ? List.of() : counts.times(),
        counts == null ? List.of() : counts.levels());
  }
}
