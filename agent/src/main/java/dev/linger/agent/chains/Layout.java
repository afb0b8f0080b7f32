package dev.linger.agent.chains;

import org.jspecify.annotations.Nullable;

/** What the search knows about one class. */
final class Layout {
  static final Edge[] NO_EDGES = {};

  final Class<?> type;
  Edge[] fields = NO_EDGES;

  /** For an array of references, the edge to its elements. */
  @Nullable Edge elements;

  /** For a soft reference, the edge to its referent. */
  @Nullable Edge softly;

  /** Whether its objects refer to primitive arrays at most, and so need no mark. */
  boolean shallow = true;

  /** Whether its objects keep their class, and with it a loader that could be unloaded, alive. */
  boolean pinsLoader;

  /** Whether a target is of this class. */
  boolean wanted;

  boolean classVisited;
  long instances;
  final long salt;

  Layout(Class<?> type) {
    this.type = type;
    this.salt = (long) System.identityHashCode(type) << 31;
  }
}
