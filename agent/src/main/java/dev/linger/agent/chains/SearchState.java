package dev.linger.agent.chains;

import dev.linger.agent.host.RoomGauge;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Everything through which a search refers to the application's objects and classes.
 *
 * <p>One node that waits to be scanned can keep a whole tree that the application has dropped. So
 * while the heap is running out, the search stands still and leaves all of this to the {@link
 * SearchRoom}. The JVM can then free it, and what it leads to, and the search gives it up by itself
 * if collections make no room. For that to work, no method may have one of the parts or an object
 * of the application in a variable while it calls {@link #giveWay}.
 */
final class SearchState {
  /** After so many collections that have made no room, what the search holds may be the cause. */
  private static final int MOST_VAIN_COLLECTIONS = 2;

  private final SearchRoom room;
  private @Nullable Parts strongly;

  private record Parts(SearchTables tables, Targets targets, Scanner scanner) {}

  /** Thrown once the state has been freed, which ends the search without a result. */
  static final class Freed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Freed() {
      super(null, null, false, false);
    }
  }

  /** Made beforehand, since it is thrown when the heap is full. */
  private final Freed freed = new Freed();

  SearchState(
      SearchTables tables, Targets targets, int capacity, Questions questions, SearchRoom room) {
    this.room = room;
    strongly = new Parts(tables, targets, new Scanner(tables, targets, capacity, questions));
    room.hold(strongly);
  }

  SearchTables tables() {
    return parts().tables();
  }

  Targets targets() {
    return parts().targets();
  }

  Scanner scanner() {
    return parts().scanner();
  }

  private Parts parts() {
    Parts parts = strongly;
    if (parts == null) {
      throw freed;
    }
    return parts;
  }

  /** Waits while the heap is running out, but not past the deadline. */
  void giveWay(Deadline deadline) {
    tables().heap().addresses().renew();
    // Reading the gauge can itself wait for a whole series of collections.
    strongly = null;
    room.loosen();
    if (room.isRunningOut()) {
      awaitRoom(deadline);
    }
    strongly = (Parts) room.tighten();
  }

  /** The JVM would clear a soft reference only after many full collections, if at all. */
  private void awaitRoom(Deadline deadline) {
    for (int vain = 0; vain < MOST_VAIN_COLLECTIONS; vain++) {
      WeakReference<Object> uncollected = new WeakReference<>(new Object());
      for (boolean collected = false; !collected; ) {
        RoomGauge.pause();
        collected = uncollected.refersTo(null);
        if (!room.isRunningOut() || room.isFreed() || deadline.hasPassed()) {
          return;
        }
      }
    }
    room.free();
  }
}
