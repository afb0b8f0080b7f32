package dev.linger.agent.chains;

import org.jspecify.annotations.Nullable;

/** What the search knows about the objects of one class. */
final class Layout {
  private static final int[] NO_FIELDS = {};

  /** What needs more than following its fields. */
  enum Kind {
    PLAIN,
    REFERENCE_ARRAY,
    CLASS,
    SOFT_REFERENCE,
    /** A queue whose consumer may unlink a node while the walk stands on it. */
    QUEUE,
    THREAD_LOCAL_ENTRY,
    VIRTUAL_THREAD,
    /** The profiler's own, which is neither counted nor followed. */
    OWN
  }

  final Class<?> type;
  final int id;
  Kind kind = Kind.PLAIN;

  /** Pairs of an offset and an edge. */
  int[] fields = NO_FIELDS;

  /** An object's size once one has been met, or the size of an array's header. */
  long bytes;

  int elementBytes;
  boolean variesInSize;

  /** Where a piece of a virtual thread's stack keeps its length, or 0. */
  int stackWords;

  /** The edge to an array's elements. */
  int elements;

  /** Where a collection keeps its size, as {@link CollectionSizes} describes it. */
  int sizeField;

  /** Whether its objects refer to primitive arrays at most, and so need not wait their turn. */
  boolean shallow = true;

  /** Whether its class could be unloaded, and no object has led to it yet. */
  boolean leadsToClass;

  /** Whether a target is of this class. */
  boolean wanted;

  /** Whether its objects are queues, of the JDK's kind or by their name. */
  boolean isQueue;

  boolean isDirectBuffer;

  /** The numbers that {@link FlagCounts} has given its flags, once it has met several objects. */
  int @Nullable [] flags;

  int met;

  Layout(Class<?> type, int id) {
    this.type = type;
    this.id = id;
  }
}
