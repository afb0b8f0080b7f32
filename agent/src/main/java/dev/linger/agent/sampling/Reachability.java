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
  public record Paths(RootPath path, @Nullable RootPath other, boolean current) {}
}
