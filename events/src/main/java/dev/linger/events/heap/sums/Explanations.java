package dev.linger.events.heap.sums;

import dev.linger.events.Explanation;
import dev.linger.events.ThreadSet;
import dev.linger.events.heap.Threads;
import dev.linger.events.heap.walk.Observations;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.heap.walk.Scanner;
import dev.linger.events.heap.walk.SearchTables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts an {@link Explanation} together once a walk has ended. */
public final class Explanations {
  private Explanations() {}

  /**
   * One, or none if the walk was not to explain.
   *
   * @param whole whether the walk was finished
   * @param threads null if their stacks cannot be had
   */
  public static List<Explanation> of(
      Scanner scanner,
      HolderTotals totals,
      PathBuilder paths,
      Questions questions,
      boolean whole,
      @Nullable Threads threads) {
    Observations observed = scanner.observations;
    if (observed == null) {
      return List.of();
    }
    SearchTables tables = scanner.tables();
    Subtrees subtrees = new Subtrees(tables, totals, scanner.instances);
    // First, since it goes by addresses, and whatever allocates may cause a collection.
    List<ThreadSet> sets =
        threads == null
            ? List.of()
            : new ThreadSets(tables, totals, subtrees, paths, threads).all(observed);
    Populations populations = new Populations(tables, totals, subtrees, paths);
    return List.of(
        new Explanation(
            new Breakdowns(tables, totals, subtrees, observed).all(paths, questions, whole),
            sets,
            populations.ofLoaders(),
            populations.ofBuffers(observed.directBuffers),
            populations.ofClass(questions.type())));
  }
}
