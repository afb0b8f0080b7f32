package dev.linger.agent.chains;

import dev.linger.events.Explanation;
import dev.linger.events.ThreadSet;
import java.util.List;

/** Puts an {@link Explanation} together once a walk has ended. */
final class Explanations {
  private Explanations() {}

  /**
   * One, or none if the walk was not to explain or there is no memory for it. The sizes and paths
   * are worth having even then.
   *
   * @param whole whether the walk was finished
   * @param withThreads whether the C library is there to take the stacks of threads
   */
  static List<Explanation> of(
      SearchState state,
      HolderTotals totals,
      PathBuilder paths,
      Questions questions,
      boolean whole,
      boolean withThreads) {
    Observations observed = state.scanner().observations;
    if (observed == null) {
      return List.of();
    }
    try {
      SearchTables tables = state.tables();
      tables.arena().allowSummary();
      Subtrees subtrees = new Subtrees(tables, totals, state.scanner().instances);
      // First, since it goes by addresses, and whatever allocates may cause a collection.
      List<ThreadSet> threads =
          withThreads ? new ThreadSets(tables, totals, subtrees, paths).all(observed) : List.of();
      Populations populations = new Populations(tables, totals, subtrees, paths);
      return List.of(
          new Explanation(
              new Breakdowns(tables, totals, subtrees, observed).all(paths, questions, whole),
              threads,
              populations.ofLoaders(),
              populations.ofBuffers(observed.directBuffers),
              populations.ofClass(questions.type())));
    } catch (OutOfMemoryError e) {
      return List.of();
    }
  }
}
