package dev.linger.agent.dump;

import dev.linger.agent.chains.RootSearch;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The holders' sizes across the searches of one profile, in bounded memory. The gaps between the
 * searches that it keeps widen with their age, so the latest minutes of a long run stay sharp.
 */
final class HolderLog {
  static final int MOST_SEARCHES = 48;
  static final int MOST_HOLDERS = 128;

  private static final long NOT_KNOWN = -1;

  private final List<HeapTotal> totals = new ArrayList<>();

  /** By name, a size for each of the totals. */
  private final Map<String, long[]> sizes = new LinkedHashMap<>();

  private final Map<String, Entries> entries = new HashMap<>();

  private RootSearch.Result latest = RootSearch.Result.OFF;

  private record Entries(long count, long lastGain) {}

  /** Adds what a search has counted, if anything. */
  void add(long time, RootSearch.Result found, boolean afterCollection) {
    RootSearch.Sums sums = found.sums();
    if (sums.objects() > 0) {
      latest = found.with(Map.of(), found.nanos());
      add(
          new HeapTotal(
              time,
              sums.bytes(),
              sums.objects(),
              sums.estimatedBytes(),
              sums.heapUsed(),
              afterCollection,
              found.outcome() == Run.Search.COMPLETE,
              found.conditions().exactRoots()),
          sums.holders());
    }
  }

  void add(HeapTotal total, List<Holder> holders) {
    if (totals.size() == MOST_SEARCHES) {
      forgetSearch(leastNeeded(total.time()));
    }
    Map<String, Long> now = new HashMap<>();
    for (Holder holder : holders) {
      if (!holder.path().soft()) {
        long bytes = holder.accuracy() == Holder.Accuracy.AT_LEAST ? NOT_KNOWN : holder.liveBytes();
        now.merge(holder.name(), bytes, (a, b) -> Math.min(a, b) < 0 ? NOT_KNOWN : a + b);
      }
    }
    for (String name : now.keySet()) {
      if (!sizes.containsKey(name)) {
        long[] unknown = new long[MOST_SEARCHES];
        Arrays.fill(unknown, NOT_KNOWN);
        sizes.put(name, unknown);
      }
    }
    // One that a complete search does not list has shrunk below the smallest, or has gone.
    long smallest = Long.MAX_VALUE;
    for (Holder holder : holders) {
      smallest = Math.min(smallest, holder.liveBytes());
    }
    long unlisted = holders.size() < RootSearch.MOST_HOLDERS ? 0 : smallest;
    for (Map.Entry<String, long[]> history : sizes.entrySet()) {
      boolean gone = total.complete() && peak(history.getValue()) > 2 * unlisted;
      history.getValue()[totals.size()] =
          now.getOrDefault(history.getKey(), gone ? unlisted : NOT_KNOWN);
    }
    totals.add(total);
    countEntries(total.time(), holders);
    forgetSmallest();
    entries.keySet().retainAll(sizes.keySet());
  }

  private void countEntries(long time, List<Holder> holders) {
    Map<String, Long> counts = new HashMap<>();
    for (Holder holder : holders) {
      if (!holder.path().soft() && holder.entries() >= 0) {
        counts.merge(holder.name(), holder.entries(), Long::sum);
      }
    }
    for (Map.Entry<String, Long> now : counts.entrySet()) {
      Entries before = entries.get(now.getKey());
      long lastGain = before == null || now.getValue() > before.count() ? time : before.lastGain();
      entries.put(now.getKey(), new Entries(now.getValue(), lastGain));
    }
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

  private void forgetSearch(int index) {
    totals.remove(index);
    for (long[] history : sizes.values()) {
      System.arraycopy(history, index + 1, history, index, MOST_SEARCHES - index - 1);
      history[MOST_SEARCHES - 1] = NOT_KNOWN;
    }
  }

  /** Goes by the peak, so that a holder that has given its memory back is remembered for that. */
  private void forgetSmallest() {
    List<Map.Entry<String, Long>> bySize = new ArrayList<>();
    sizes.forEach((name, history) -> bySize.add(Map.entry(name, peak(history))));
    bySize.sort(Map.Entry.comparingByValue());
    for (int i = 0; i < bySize.size(); i++) {
      if (i >= bySize.size() - MOST_HOLDERS && bySize.get(i).getValue() > 0) {
        break;
      }
      sizes.remove(bySize.get(i).getKey());
    }
  }

  private static long peak(long[] history) {
    long peak = NOT_KNOWN;
    for (long bytes : history) {
      peak = Math.max(peak, bytes);
    }
    return peak;
  }

  /** The latest search that counted anything, without its paths to the samples. */
  RootSearch.Result latest() {
    return latest;
  }

  /** When that search began, or 0. */
  long latestTime() {
    return totals.isEmpty() ? 0 : totals.get(totals.size() - 1).time();
  }

  List<HeapTotal> totals() {
    return List.copyOf(totals);
  }

  List<HolderHistory> histories() {
    List<HolderHistory> histories = new ArrayList<>();
    for (Map.Entry<String, long[]> history : sizes.entrySet()) {
      List<Long> times = new ArrayList<>();
      List<Long> bytes = new ArrayList<>();
      for (int i = 0; i < totals.size(); i++) {
        if (history.getValue()[i] != NOT_KNOWN) {
          times.add(totals.get(i).time());
          bytes.add(history.getValue()[i]);
        }
      }
      if (!times.isEmpty()) {
        Entries counted = entries.get(history.getKey());
        histories.add(
            new HolderHistory(
                history.getKey(), times, bytes, counted == null ? NOT_KNOWN : counted.lastGain()));
      }
    }
    return histories;
  }
}
