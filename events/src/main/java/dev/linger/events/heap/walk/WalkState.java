package dev.linger.events.heap.walk;

/**
 * Where a walk keeps its scanner. In a running JVM the scanner may be freed while the walk gives
 * way, so no method may have it, or an object of the application's, in a variable then.
 */
public interface WalkState {
  Scanner scanner();

  /** Called every few thousand steps. It may wait, but not past the deadline. */
  void giveWay(Deadline deadline);

  default SearchTables tables() {
    return scanner().tables();
  }
}
