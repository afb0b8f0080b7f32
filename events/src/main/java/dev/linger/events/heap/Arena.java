package dev.linger.events.heap;

/** The memory for one search's tables. */
public interface Arena {
  /**
   * Makes a table of zeros.
   *
   * @throws OutOfMemoryError if that or a later growth passes the arena's limit
   */
  Longs table(long length);
}
