package dev.linger.events.heap.sums;

import dev.linger.events.RootPath;
import dev.linger.events.heap.walk.Observations;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.verdict.common.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks the keys or names that stand for a holder's entries. */
final class Examples {
  private static final int LONGEST = 200;

  private Examples() {}

  /** The keys of its outermost map, or else the names that lie nearest to it. */
  static List<String> of(
      List<Observations.Example> inHolder, SearchTables tables, Breakdowns tree, int most) {
    Map<Integer, Long> alike = new HashMap<>();
    for (Observations.Example example : inHolder) {
      alike.merge(
          tree.branchOf(example.shape()), tables.shapes().objects(example.shape()), Math::max);
    }
    List<Observations.Example> ranked = new ArrayList<>(inHolder);
    ranked.sort(
        Comparator.comparingLong(
            example -> {
              int branch = tree.branchOf(example.shape());
              boolean isKey =
                  tables.edges().holderName(tables.shapes().edge(example.shape())).endsWith(".key");
              // A name that only a few objects have is that of the collection's owner, and not an
              // entry's.
              return (alike.getOrDefault(branch, 0L) > RootPath.FEW ? 0 : 1_000)
                  + 2L * tree.depthOf(branch)
                  + (isKey ? 0 : 1);
            }));
    return Lists.map(
        ranked.subList(0, Math.min(most, ranked.size())),
        example -> shortened(tables.heap().text(example.value())));
  }

  private static String shortened(String text) {
    return text.length() > LONGEST ? text.substring(0, LONGEST).concat("...") : text;
  }
}
