package dev.linger.agent.chains;

import dev.linger.agent.chains.memory.SearchRoom;
import dev.linger.agent.chains.objects.LiveHeap;
import dev.linger.agent.host.RoomGauge;
import dev.linger.events.heap.Heap;
import dev.linger.events.heap.walk.Deadline;
import dev.linger.events.heap.walk.PathTrie;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.heap.walk.Scanner;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.heap.walk.WalkListener;
import dev.linger.events.heap.walk.WalkState;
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
final class SearchState implements WalkState {
  /** After so many collections that have made no room, what the search holds may be the cause. */
  private static final int MOST_VAIN_COLLECTIONS = 2;

  private final LiveHeap heap;
  private final SearchRoom room;
  private @Nullable Parts strongly;

  private record Parts(Listener listener, Scanner scanner) {}

  private record Listener(Heap heap, Targets targets, CollectionFields collections)
      implements WalkListener {
    @Override
    public boolean seeks(Object classObject) {
      return targets.includeType(classObject);
    }

    @Override
    public void met(Object object, PathTrie shapes, int parent, int edge, int type) {
      targets.check(object, shapes, parent, edge, type);
    }

    @Override
    public void collectionInField(int shape, long entries, Object owner, int offset) {
      collections.add(heap, shape, entries, owner, offset);
    }
  }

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
      LiveHeap heap,
      SearchTables tables,
      Targets targets,
      int capacity,
      Questions questions,
      SearchRoom room) {
    this.heap = heap;
    this.room = room;
    Listener listener = new Listener(heap, targets, new CollectionFields());
    strongly = new Parts(listener, new Scanner(tables, listener, capacity, questions));
    room.hold(strongly);
  }

  Targets targets() {
    return parts().listener().targets();
  }

  CollectionFields collections() {
    return parts().listener().collections();
  }

  @Override
  public Scanner scanner() {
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
  @Override
  public void giveWay(Deadline deadline) {
    heap.addresses.renew();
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
