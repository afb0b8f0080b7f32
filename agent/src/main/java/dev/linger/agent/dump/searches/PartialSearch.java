package dev.linger.agent.dump.searches;

import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Category;
import dev.linger.events.Holder;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells which samples a search has missed although it ended early. It has seen a random part of
 * every holder that it did not finish. So if all that it reached of a site lies in finished
 * holders, the rest of that site is in none of the others either.
 */
final class PartialSearch {
  /** With this many samples expected in the part that was seen, seeing none has a chance of 1%. */
  private static final double LEAST_EXPECTED = 4.6;

  private PartialSearch() {}

  static Set<Tracked> missed(
      List<Tracked> targets, Map<Tracked, Reachability.Paths> reached, RootSearch.Sums sums) {
    Map<Site, List<Tracked>> unreached = new HashMap<>();
    Set<Site> inFinished = new HashSet<>();
    Set<Site> inOthers = new HashSet<>();
    for (Tracked sample : targets) {
      if (sample.category() == Category.HEAP) {
        Reachability.Paths paths = reached.get(sample);
        if (paths == null) {
          unreached.computeIfAbsent(sample.site(), site -> new ArrayList<>()).add(sample);
        } else {
          (sums.finished().contains(paths.path().holder()) ? inFinished : inOthers)
              .add(sample.site());
        }
      }
    }
    inFinished.removeAll(inOthers);
    double seen = shareSeen(sums);
    Set<Tracked> missed = new HashSet<>();
    for (Site site : inFinished) {
      List<Tracked> rest = unreached.getOrDefault(site, List.of());
      if (rest.size() * seen >= LEAST_EXPECTED) {
        missed.addAll(rest);
      }
    }
    return missed;
  }

  /** How much of the unfinished holders was seen. Zero if one of them could not be sampled. */
  private static double shareSeen(RootSearch.Sums sums) {
    double bytes = 0;
    for (Holder holder : sums.holders()) {
      if (sums.cutShort().contains(holder)) {
        return 0;
      }
      bytes += sums.finished().contains(holder.name()) ? 0 : (double) holder.liveBytes();
    }
    return bytes == 0 ? 0 : 1 - (double) sums.estimatedBytes() / bytes;
  }
}
