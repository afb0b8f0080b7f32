package dev.linger.events;

import java.util.List;
import java.util.Locale;
import jdk.jfr.Label;

/**
 * One of the process's resources over the whole run, as a gauge shows it. The three lists have one
 * entry for each point. Recent points are single readings, and older ones lie further apart: each
 * is the lowest reading from its time until the next point's. The last is the latest reading.
 *
 * @param limit the most that it can hold, or {@code -1}
 * @param levels bytes, or a count
 * @param explained the part of each level that Linger's samples and hooks accounted for then
 */
public record Pool(
    @Label("Kind") Kind kind,
    @Label("Limit") long limit,
    @Label("Times") List<Long> times,
    @Label("Levels") List<Long> levels,
    @Label("Explained") List<Long> explained) {

  /** What a pool holds. Some lie inside others, so their levels do not add up. */
  public enum Kind {
    HEAP("Heap after collection"),
    METASPACE("Metaspace"),
    CODE_CACHE("Code cache"),
    /** Direct buffers and Netty's pools. It lies inside {@link #MALLOC}. */
    DIRECT("Direct memory"),
    /** Everything that the process has from {@code malloc}, the JVM's own included. */
    MALLOC("malloc in use"),
    /** What has been freed, and the allocator has not given back to the operating system. */
    MALLOC_FREE("Kept free by malloc"),
    THREADS("Threads"),
    DESCRIPTORS("Descriptors"),
    /** Anonymous and shared memory, which a container is charged and cannot reclaim. */
    PROCESS("Process memory"),
    /** A pool that a later release of Linger recorded. */
    @Fallback
    UNKNOWN("Unknown");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }

    /** Its name in JSON, such as {@code code_cache}. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Whether its levels count things, and not bytes. */
    public boolean isCount() {
      return this == THREADS || this == DESCRIPTORS;
    }
  }

  /** The latest reading, or {@code -1}. */
  public long level() {
    return levels.isEmpty() ? Emission.UNKNOWN : levels.get(levels.size() - 1);
  }
}
