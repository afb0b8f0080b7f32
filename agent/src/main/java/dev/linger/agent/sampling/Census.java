package dev.linger.agent.sampling;

import dev.linger.events.RootPath;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one look at the heap found.
 *
 * @param time the moment that it describes; later samples were not looked for
 * @param collectedAt when a whole-heap collection just before it began, or -1
 * @param complete whether a search visited everything that it can see
 */
public record Census(long time, long collectedAt, boolean complete, Map<Tracked, Paths> reached) {

  /** The first path found to a sample, and maybe a second. */
  public record Paths(RootPath path, @Nullable RootPath other) {}
}
