package dev.linger.events.heap.walk;

import dev.linger.events.heap.HeapClass;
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

  /** How one of its objects tells a state, for a {@link Flag} that refers to it. */
  enum Value {
    NONE,
    ENUM,
    BOOLEAN,
    ATOMIC_BOOLEAN,
    ATOMIC_REFERENCE
  }

  final HeapClass type;
  final int id;
  Kind kind = Kind.PLAIN;

  /** Pairs of an offset and an edge. */
  int[] fields = NO_FIELDS;

  /** The edge to an array's elements. */
  int elements;

  /** Where a collection keeps its size, as {@link CollectionSizes} describes it. */
  int sizeField;

  /** Whether its objects refer to primitive arrays at most, and so need not wait their turn. */
  boolean shallow = true;

  /** Whether its class could be unloaded, and no object has led to it yet. */
  boolean leadsToClass;

  /** Whether its objects are queues, of the JDK's kind or by their name. */
  boolean isQueue;

  boolean isDirectBuffer;

  /** Whether its objects can stand for an entry as an example. */
  boolean isKey;

  Value value = Value.NONE;
  int valueOffset;

  /** The number of the class whose values its objects are: a constant's body has its enum's. */
  int valueType;

  /** The numbers that {@link FlagCounts} has given its flags, once it has met several objects. */
  int @Nullable [] flags;

  int met;

  Layout(HeapClass type, int id) {
    this.type = type;
    this.id = id;
  }
}
