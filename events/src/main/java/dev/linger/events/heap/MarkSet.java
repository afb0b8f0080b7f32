package dev.linger.events.heap;

/** The objects that a search has met. */
public abstract class MarkSet {
  /** Marks an object. False if it was marked already. */
  public abstract boolean add(Object object);

  public abstract boolean contains(Object object);

  /** How many marks collections have made void. No more objects than this were met as new twice. */
  public abstract long lost();
}
