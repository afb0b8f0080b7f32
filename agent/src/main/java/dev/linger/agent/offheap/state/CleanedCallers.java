package dev.linger.agent.offheap.state;

import dev.linger.events.Sample;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Decides what proves a library's block alive. It may belong to a dead object whose cleaner has yet
 * to run, and no hook shows that object. Any collection runs the cleaners of young objects. Where a
 * cleaner has been seen to release a caller's blocks, old objects may own some too, and only a
 * collection of the whole heap shows which.
 */
final class CleanedCallers {
  private static final int MOST_CALLERS = 256;

  private final Set<String> callers = new LinkedHashSet<>();

  /** When the latest collection began, and the latest of the whole heap. Each may be -1. */
  record Collections(long any, long whole) {}

  /** Takes note of the thread that released one of a caller's blocks. */
  void released(String caller, String thread) {
    if (thread.contains("Cleaner")
        || thread.contains("Finalizer")
        || thread.contains("Reference")) {
      if (callers.add(caller) && callers.size() > MOST_CALLERS) {
        callers.remove(callers.iterator().next());
      }
    }
  }

  Sample.Liveness liveness(String caller, long bornAt, Collections collections) {
    long proof = callers.contains(caller) ? collections.whole() : collections.any();
    return bornAt < proof ? Sample.Liveness.PROVEN : Sample.Liveness.UNPROVEN;
  }
}
