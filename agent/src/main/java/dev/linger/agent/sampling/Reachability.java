package dev.linger.agent.sampling;

import dev.linger.events.RootPath;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one inspection of the heap found about the samples.
 *
 * @param time the moment that it describes; later samples were not looked for
 * @param collectedAt when a whole-heap collection just before it began, or -1
 * @param complete whether a search visited everything that it can see
 * @param exactRoots whether it had the JVM's own list of locals and JNI references
 * @param missed the samples that a search would have reached even though it was not complete
 */
public record Reachability(
    long time,
    long collectedAt,
    boolean complete,
    boolean exactRoots,
    Map<Tracked, Paths> reached,
    Set<Tracked> missed) {

  /**
   * The first path found to a sample, and maybe a second.
   *
   * @param current false if the root is a local that was seen earlier, and may have moved on
   */
  public record Paths(RootPath path, @Nullable RootPath other, boolean current) {
    /**
     * Whether this starts at a local variable, while an earlier path led strongly through fields. A
     * search follows fields first, so either the object has moved, or it was hidden for a moment by
     * a thread that was rearranging its collection.
     */
    public boolean isLocalInsteadOf(@Nullable RootPath earlier) {
      return path.kind() == RootPath.Kind.LOCAL
          && earlier != null
          && !earlier.soft()
          && (earlier.kind() == RootPath.Kind.STATIC
              || earlier.kind() == RootPath.Kind.THREAD
              || earlier.kind() == RootPath.Kind.CLASS_LOADER);
    }
  }
}
