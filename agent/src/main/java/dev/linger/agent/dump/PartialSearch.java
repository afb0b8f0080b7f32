package dev.linger.agent.dump;

import dev.linger.agent.sampling.Census;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Category;
import dev.linger.events.Site;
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
  /** Fewer reached samples say too little about where a site's objects go. */
  private static final int FEWEST_REACHED = 8;

  private PartialSearch() {}

  static Set<Tracked> missed(
      List<Tracked> targets, Map<Tracked, Census.Paths> reached, Set<String> finishedHolders) {
    Map<Site, Integer> inFinished = new HashMap<>();
    Set<Site> inOthers = new HashSet<>();
    reached.forEach(
        (sample, paths) -> {
          if (sample.category() != Category.HEAP) {
            return;
          }
          if (finishedHolders.contains(paths.path().holder())) {
            inFinished.merge(sample.site(), 1, Integer::sum);
          } else {
            inOthers.add(sample.site());
          }
        });
    Set<Tracked> missed = new HashSet<>();
    for (Tracked sample : targets) {
      if (sample.category() == Category.HEAP
          && !reached.containsKey(sample)
          && inFinished.getOrDefault(sample.site(), 0) >= FEWEST_REACHED
          && !inOthers.contains(sample.site())) {
        missed.add(sample);
      }
    }
    return missed;
  }
}
