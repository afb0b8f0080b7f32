package dev.linger.agent.dump.history;

import dev.linger.agent.chains.RootSearch;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.Run;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The holders' sizes across the searches of one profile, in bounded memory. The gaps between the
 * searches that it keeps widen with their age, so the latest minutes of a long run stay sharp.
 */
public final class HolderLog {
  static final int MOST_SEARCHES = 48;
  static final int MOST_HOLDERS = 128;

  /** Entries are counted at gaps of this share of the run, up to a second. */
  private static final long COUNTS_PER_RUN = 100;

  private static final long LONGEST_COUNT_GAP = 1_000;

  private final List<HeapTotal> totals = new ArrayList<>();
  private final Map<String, HolderTrack> tracks = new LinkedHashMap<>();
  private RootSearch.Result latest = RootSearch.Result.OFF;
  private long latestMiddle;
  private long nextCount;

  /** Adds what a search has counted, if anything. */
  public void add(long time, RootSearch.Result found, boolean afterCollection) {
    RootSearch.Sums sums = found.sums();
    if (sums.objects() > 0) {
      latest = found.with(Map.of(), found.nanos()).withoutExamples();
      add(
          new HeapTotal(
              time,
              sums.bytes(),
              sums.objects(),
              sums.estimatedBytes(),
              sums.heapUsed(),
              afterCollection,
              found.outcome() == Run.Search.COMPLETE,
              found.conditions().exactRoots(),
              found.conditions().hasMoved()),
          sums,
          found.nanos() / 1_000_000);
    }
  }

  void add(HeapTotal total, RootSearch.Sums sums, long searchMillis) {
    redateLatest(Math.min(latestMiddle, total.time() - 1));
    if (totals.size() == MOST_SEARCHES) {
      long time = totals.remove(leastNeeded(total.time())).time();
      tracks.values().forEach(track -> track.forget(time));
    }
    totals.add(total);
    // Only now, as a full heap can end this method at any allocation.
    latestMiddle = total.time() + searchMillis / 2;
    Set<HolderTrack> unlisted = new HashSet<>(tracks.values());
    long smallest = Long.MAX_VALUE;
    for (Holder holder : sums.holders()) {
      smallest = Math.min(smallest, holder.liveBytes());
      if (!holder.path().soft()) {
        HolderTrack track =
            tracks.computeIfAbsent(HolderTrack.keyOf(holder), key -> new HolderTrack(holder));
        unlisted.remove(track);
        track.listed(total.time(), holder, sums.collections().getOrDefault(holder, List.of()));
        if (!sums.cutShort().contains(holder)) {
          track.sized(total.time(), holder.liveBytes());
        }
      }
    }
    // One that a complete search does not list has shrunk below the smallest, or has gone.
    long below = sums.holders().size() < RootSearch.MOST_HOLDERS ? 0 : smallest;
    for (HolderTrack track : unlisted) {
      if (total.complete() && track.peak() > 2 * below) {
        track.sized(total.time(), below);
      }
    }
    tracks.values().forEach(track -> track.searched(total.time()));
    forgetSmallest();
  }

  /**
   * An emission is dated when its search begins, but the search also counts what is added while it
   * runs or stands still. Under that date a slow search would make the growth after it look slower.
   */
  private void redateLatest(long time) {
    long began = latestTime();
    if (time > began) {
      int last = totals.size() - 1;
      totals.set(last, totals.get(last).at(time));
      tracks.values().forEach(track -> track.redate(began, time));
    }
  }

  /** Counts the entries of the holders' collections, if that is due. */
  public void count(long now) {
    if (now >= nextCount) {
      nextCount = now + Math.min(LONGEST_COUNT_GAP, now / COUNTS_PER_RUN);
      for (HolderTrack track : tracks.values()) {
        track.count(now);
      }
    }
  }

  /**
   * The bytes by which the last search, and the entry counts since, show holders to have passed
   * their earlier peaks. The holders that are left out do not count.
   */
  public double recentGrowth(Predicate<String> leftOut) {
    double bytes = 0;
    for (HolderTrack track : tracks.values()) {
      bytes += leftOut.test(track.name()) ? 0 : track.recentGrowth();
    }
    return bytes;
  }

  /**
   * The search whose neighbours are closest together for their age. Never the first or the last.
   */
  private int leastNeeded(long now) {
    int best = 1;
    double narrowest = Double.MAX_VALUE;
    for (int i = 1; i < totals.size() - 1; i++) {
      double gap = (double) (totals.get(i + 1).time() - totals.get(i - 1).time());
      double width = gap / (double) Math.max(1, now - totals.get(i).time());
      if (width < narrowest) {
        narrowest = width;
        best = i;
      }
    }
    return best;
  }

  /** Goes by the peak, so that a holder that has given its memory back is remembered for that. */
  private void forgetSmallest() {
    List<Map.Entry<String, Long>> bySize = new ArrayList<>();
    tracks.forEach((key, track) -> bySize.add(Map.entry(key, track.peak())));
    bySize.sort(Map.Entry.comparingByValue());
    for (int i = 0;
        i < bySize.size() && (i < bySize.size() - MOST_HOLDERS || bySize.get(i).getValue() == 0);
        i++) {
      tracks.remove(bySize.get(i).getKey());
    }
  }

  /** The latest search that counted anything, without its paths to the samples. */
  public RootSearch.Result latest() {
    return latest;
  }

  /** When that search began, or 0. */
  public long latestTime() {
    return totals.isEmpty() ? 0 : totals.get(totals.size() - 1).time();
  }

  public List<HeapTotal> totals() {
    return List.copyOf(totals);
  }

  public List<HolderHistory> histories() {
    List<HolderHistory> histories = new ArrayList<>();
    tracks.values().forEach(track -> histories.add(track.history()));
    return histories;
  }
}
