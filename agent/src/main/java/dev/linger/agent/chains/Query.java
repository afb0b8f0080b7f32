package dev.linger.agent.chains;

import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Tracked;
import dev.linger.agent.sampling.WatchedObject;
import dev.linger.events.heap.walk.Questions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one search is asked.
 *
 * @param targets the samples whose paths are wanted
 * @param object an object whose path is wanted, whether or not it was sampled
 * @param cut the names of holders that are followed last, to see what only they keep
 */
public record Query(
    Goal goal,
    List<Tracked> targets,
    @Nullable WatchedObject object,
    Locals locals,
    Set<String> cut,
    Questions questions) {

  /** Asks what holds the heap. */
  public static Query holders(List<Tracked> targets, Locals locals, Questions questions) {
    return new Query(Goal.HOLDERS, targets, null, locals, Set.of(), questions);
  }

  /** Asks what only some holders keep. */
  public static Query retained(List<Tracked> targets, Locals locals, Set<String> cut) {
    return new Query(Goal.RETAINED, targets, null, locals, cut, Questions.NONE);
  }

  /** Asks only for the path to one object. */
  public static Query pathTo(WatchedObject object, Locals locals) {
    return new Query(Goal.PATHS, List.of(), object, locals, Set.of(), Questions.NONE);
  }

  /** How far a search has to go. */
  public enum Goal {
    /** It may end when it has found every target. */
    PATHS,
    HOLDERS,
    /** It ends with what the cut holders keep. */
    RETAINED
  }

  /**
   * The roots that no field leads to.
   *
   * @param certain what a thread that waits for this search holds
   * @param probed what other threads held a while ago
   */
  public record Locals(
      List<LocalProbes.Root> certain, List<LocalProbes.Root> probed, Unexplained unexplained) {}

  /** Decides whether the JVM is asked for its roots, which stops the application briefly. */
  public interface Unexplained {
    boolean test(List<Tracked> unreached, long reachedBytes);
  }
}
