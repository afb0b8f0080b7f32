package dev.linger.agent.dump.searches;

import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Emission;
import dev.linger.events.Retention;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what else keeps a suspect's memory. It searches again with the holder's reference cut, cuts
 * the holders through which the samples are still reached, and so on until none is.
 */
final class Retentions {
  private static final int MOST_SUSPECTS = 4;
  private static final int MOST_SEARCHES_EACH = 4;

  /** A holder of less than this share has some of the objects for its own reasons. */
  private static final double LEAST_SHARE = 0.1;

  /** Searches with some holders cut. Empty if there is no time for another search. */
  interface Searcher {
    Optional<RootSearch.Result> without(Set<String> cut, List<Tracked> targets);
  }

  private Retentions() {}

  static List<Retention> find(
      List<Suspect> suspects, Map<Tracked, Reachability.Paths> reached, Searcher searcher) {
    List<Retention> found = new ArrayList<>();
    Set<String> done = new HashSet<>();
    for (Suspect suspect : suspects) {
      List<Tracked> held = heldBy(suspect.holder(), reached);
      if (found.size() < MOST_SUSPECTS
          && !suspect.site().category().isNative()
          && !held.isEmpty()
          && !done.contains(suspect.holder())) {
        Set<String> cut = new HashSet<>(Set.of(suspect.holder()));
        found.add(retention(suspect.holder(), held, cut, searcher));
        done.addAll(cut);
      }
    }
    return found;
  }

  private static List<Tracked> heldBy(String holder, Map<Tracked, Reachability.Paths> reached) {
    List<Tracked> held = new ArrayList<>();
    reached.forEach(
        (sample, paths) -> {
          if (!paths.path().soft() && paths.path().passes(holder)) {
            held.add(sample);
          }
        });
    return held;
  }

  private static Retention retention(
      String holder, List<Tracked> held, Set<String> cut, Searcher searcher) {
    double least = 0;
    for (Tracked sample : held) {
      least += sample.weight() * LEAST_SHARE;
    }
    List<RootPath> others = new ArrayList<>();
    for (int i = 0; i < MOST_SEARCHES_EACH; i++) {
      RootSearch.Result result = searcher.without(Set.copyOf(cut), held).orElse(null);
      if (result == null) {
        break;
      }
      int known = others.size();
      for (RootPath path : heavyPaths(result.reached(), least)) {
        if (cut.add(path.holder())) {
          others.add(path);
        }
      }
      if (result.outcome() != Run.Search.COMPLETE) {
        break;
      }
      if (others.size() == known) {
        return new Retention(holder, others, result.retainedBytes());
      }
    }
    return new Retention(holder, others, Emission.UNKNOWN);
  }

  /** The shortest path through each holder that leads to at least this weight. */
  private static List<RootPath> heavyPaths(Map<Tracked, Reachability.Paths> reached, double least) {
    Map<String, Double> weights = new HashMap<>();
    Map<String, RootPath> shortest = new HashMap<>();
    reached.forEach(
        (sample, paths) -> {
          RootPath path = paths.path();
          weights.merge(path.holder(), sample.weight(), Double::sum);
          shortest.merge(
              path.holder(), path, (a, b) -> a.steps().size() <= b.steps().size() ? a : b);
        });
    shortest.keySet().removeIf(name -> weights.getOrDefault(name, 0.0) < least);
    return new ArrayList<>(shortest.values());
  }
}
