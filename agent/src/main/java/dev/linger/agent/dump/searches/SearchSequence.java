package dev.linger.agent.dump.searches;

import dev.linger.agent.chains.Query;
import dev.linger.agent.chains.RootSearch;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Retention;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The searches of one emission, which share its cutoff. */
public final class SearchSequence {
  private static final int MOST_REPEATS = 5;

  /**
   * With this share of the objects moved under it, and so perhaps counted twice, a search is
   * repeated.
   */
  private static final double MUCH_MOVED = 0.1;

  /** The same for this share of the samples that were alive and have not been reached. */
  private static final double MANY_MISSED = 0.02;

  /** The JVM's own roots hold a few per cent of any heap. */
  private static final double UNEXPLAINED_SHARE = 0.1;

  /** Unreached samples of this weight are worth the pause that listing the JVM's roots takes. */
  private static final double UNEXPLAINED_BYTES = 1 << 20;

  private final Searcher searcher;
  private final Request request;
  private final Situation situation;
  private final long start = System.nanoTime();
  private RootSearch.Result found = RootSearch.Result.OFF;
  private long lastNanos;

  /**
   * What is known as an inspection begins.
   *
   * @param collectedAt when a full collection just before it began, or -1
   * @param collections how many collections there have been, or -1 if none since the last search
   */
  public record Situation(
      List<Tracked> targets,
      List<LocalProbes.Root> probed,
      Searcher.Levels levels,
      long collectedAt,
      long collections) {}

  public SearchSequence(Searcher searcher, Request request, Situation situation) {
    this.searcher = searcher;
    this.request = request;
    this.situation = situation;
  }

  /** Finds the holders, and the paths to the targets. */
  public RootSearch.Result search() {
    if (request.cutoff().isZero()) {
      return found;
    }
    Query query =
        Query.holders(
            situation.targets(),
            new Query.Locals(request.locals(), situation.probed(), this::isUnexplained),
            request.questions());
    found = find(query);
    while (found.gaveWay() && request.isAwaited() && hasTimeForAnother()) {
      found = find(query);
    }
    for (int repeats = 0; isWorthRepeating(repeats) && hasTimeForAnother(); repeats++) {
      RootSearch.Result first = found;
      RootSearch.Result second = find(query);
      boolean better = second.outcome() == Run.Search.COMPLETE && isCalmer(second, first);
      Map<Tracked, Reachability.Paths> reached =
          merge((better ? second : first).reached(), (better ? first : second).reached());
      found = (better ? second : first).with(reached, first.nanos() + second.nanos());
    }
    return found;
  }

  /**
   * Missed samples may be dead, which no repeat changes. Collections leave gaps to search in, and a
   * search that met moved objects twice may have run out of space for that alone.
   */
  private boolean isWorthRepeating(int repeats) {
    boolean complete = found.outcome() == Run.Search.COMPLETE;
    // What was moved is young, so a small share of the heap can be a large one of a queue.
    boolean inexact = found.conditions().hasMoved();
    return found.conditions().moved() > MUCH_MOVED
        ? repeats < MOST_REPEATS && (complete || request.isAwaited())
        : repeats == 0 && complete && (hasMissedSamples() || (inexact && request.isAwaited()));
  }

  /** The paths of two searches. The calmer one's count, unless only the other's start at fields. */
  static Map<Tracked, Reachability.Paths> merge(
      Map<Tracked, Reachability.Paths> calmer, Map<Tracked, Reachability.Paths> other) {
    Map<Tracked, Reachability.Paths> merged = new HashMap<>(other);
    for (Map.Entry<Tracked, Reachability.Paths> entry : calmer.entrySet()) {
      Reachability.Paths rival = other.get(entry.getKey());
      if (rival == null || !entry.getValue().isLocalInsteadOf(rival.path())) {
        merged.put(entry.getKey(), entry.getValue());
      }
    }
    return merged;
  }

  /** What {@link #search} has shown about the samples that were born before {@code time}. */
  public Reachability reachability(long time) {
    return new Reachability(
        time,
        situation.collectedAt(),
        found.outcome() == Run.Search.COMPLETE,
        found.conditions().exactRoots(),
        found.reached(),
        found.outcome() == Run.Search.OUT_OF_TIME
            ? PartialSearch.missed(situation.targets(), found.reached(), found.sums())
            : Set.of());
  }

  /** Whether a search with a holder cut could be finished. */
  public boolean canGoOn() {
    return found.outcome() == Run.Search.COMPLETE && hasTimeForAnother();
  }

  /** Finds what else holds the suspects' memory, as far as there is time. */
  public List<Retention> retentions(List<Suspect> suspects) {
    // Locals come and go, so they count as holders only if some sample has no other.
    boolean locals = found.conditions().usedLocals();
    Query.Locals roots =
        new Query.Locals(
            locals ? request.locals() : List.of(), List.of(), (samples, bytes) -> locals);
    return Retentions.find(
        suspects,
        found.reached(),
        (cut, targets) ->
            canGoOn() ? Optional.of(find(Query.retained(targets, roots, cut))) : Optional.empty());
  }

  private RootSearch.Result find(Query query) {
    RootSearch.Result result = searcher.find(query, left(), situation.levels());
    lastNanos = result.nanos();
    return result;
  }

  private Duration left() {
    return request.cutoff().minusNanos(System.nanoTime() - start);
  }

  private boolean hasTimeForAnother() {
    return request.trigger() != Run.Trigger.WATCH
        && !searcher.isHurried()
        && left().toNanos() > lastNanos * 3 / 2;
  }

  /** A map that is resized during a search hides its entries from all but a local. */
  private boolean hasMissedSamples() {
    int expected = 0;
    int missed = 0;
    for (Tracked sample : situation.targets()) {
      if (!sample.isCollected()
          && sample.isSeenByCollections()
          && (sample.isProven() || sample.bornAt() < situation.collectedAt())) {
        expected++;
        Reachability.Paths paths = found.reached().get(sample);
        missed += paths == null || paths.isLocalInsteadOf(sample.path()) ? 1 : 0;
      }
    }
    return missed > expected * MANY_MISSED;
  }

  private static boolean isCalmer(RootSearch.Result one, RootSearch.Result other) {
    return other.conditions().hasMoved()
        ? one.conditions().moved() < other.conditions().moved()
        : one.reached().size() >= other.reached().size();
  }

  /**
   * Whether memory may be alive that fields do not lead to: samples that are not known to be dead,
   * or, for someone who asks, a part of the heap itself.
   */
  private boolean isUnexplained(List<Tracked> unreached, long reachedBytes) {
    double weight = 0;
    for (Tracked sample : unreached) {
      weight += sample.mayHaveHiddenRoot(situation.collections()) ? sample.weight() : 0;
    }
    long live = situation.levels().liveHeap();
    return weight >= UNEXPLAINED_BYTES
        || (request.trigger() != Run.Trigger.WATCH
            && request.trigger() != Run.Trigger.PERIODIC
            && (double) (live - reachedBytes) > (double) live * UNEXPLAINED_SHARE);
  }
}
