package dev.linger.events.heap.walk;

import dev.linger.events.RootPath;
import dev.linger.events.heap.HeapClass;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Shares one search's time among the parts of the heap, so that no holder starves another.
 *
 * <p>A large heap is a small skeleton with much repetition below it. The skeleton comes first,
 * breadth first. Wide arrays and long links are put off, and then take turns: the links as one
 * party, and the arrays as one party for each shape. If time runs short, a few more slices of each
 * array stand for the rest of it. Shared objects and linked elements that have been met by then are
 * marked, so they are not scaled up.
 */
public final class Walk {
  /** A smaller structure is walked in one turn, and so is not split with one that shares it. */
  private static final int TURN = 1 << 20;

  private static final int SAMPLED_SLICES = 128;

  /** Steps and objects together, since a step may lead to many objects or to none. */
  private static final int BETWEEN_CHECKS = 1 << 11;

  /** Early steps take far longer, since they meet new classes and may not be compiled yet. */
  private static final int FIRST_BETWEEN_CHECKS = 1 << 5;

  private final WalkState state;
  private final Deadline deadline;
  private final int turn;
  private final Deque<Deque<WideArray>> parties = new ArrayDeque<>();
  private final Map<Integer, Deque<WideArray>> partyOfShape = new HashMap<>();
  private long steps;
  private long nextCheck;
  private boolean late;
  private boolean seenSkeleton;

  public Walk(WalkState state, Deadline deadline) {
    this(state, deadline, TURN);
  }

  public Walk(WalkState state, Deadline deadline, int turn) {
    this.state = state;
    this.deadline = deadline;
    this.turn = turn;
    scanner().beginRun(longRun());
  }

  private Scanner scanner() {
    return state.scanner();
  }

  private int longRun() {
    return turn / 4;
  }

  /** Whether time ran short. */
  public boolean isLate() {
    return late;
  }

  Deadline deadline() {
    return deadline;
  }

  /** Whether it got as far as the wide arrays and long links of the first roots. */
  public boolean hasSeenSkeleton() {
    return seenSkeleton;
  }

  /** Adds a root, and tells whether the walk goes on. */
  public boolean addRoot(RootPath.Kind kind, String description, Object object) {
    offerRoot(kind, description, object);
    return makeRoom();
  }

  /** Adds a root that the caller lets go of before it calls {@link #makeRoom}. */
  public void offerRoot(RootPath.Kind kind, String description, Object object) {
    scanner().offer(object, null, PathTrie.NONE, state.tables().edges().root(kind, description));
  }

  public boolean addPermanent(HeapClass type) {
    scanner()
        .offerPermanent(
            type,
            state
                .tables()
                .edges()
                .root(RootPath.Kind.CLASS_LOADER, "a class of a built-in loader"));
    return makeRoom();
  }

  /**
   * Visits all that the roots so far lead to.
   *
   * <p>Breadth first, the walk takes one step along a linked queue for each level of the whole
   * heap. A consumer overtakes it and unlinks the node that it stands on, which hides the rest. So
   * each queue is entered again when nothing else waits, and the walk is then the faster.
   */
  public void finishStrong() {
    finishWaiting();
    while (!scanner().queues.isEmpty() && staysOpen()) {
      scanner().rescanQueue();
      finishWaiting();
    }
  }

  private void finishWaiting() {
    scanWork();
    seenSkeleton |= !late;
    while (!late && (hasArrays() || !scanner().links.isEmpty())) {
      for (int waiting = parties.size(); waiting > 0 && !late; waiting--) {
        serve(parties.remove());
      }
      for (long until = scanner().objects() + turn;
          !scanner().links.isEmpty() && scanner().objects() < until && staysOpen(); ) {
        scanner().beginRun(longRun());
        scanner().scanNext(scanner().links);
        scanWork();
      }
    }
    scanner().beginRun(longRun());
  }

  public void finishSoft() {
    while (!scanner().softReferences.isEmpty() && staysOpen()) {
      scanner().scanNextSoftly();
      makeRoom();
      if (scanner().softReferences.isEmpty()) {
        finishStrong();
      }
    }
  }

  /** Follows the edges that were cut. */
  public void finishCut() {
    scanner().stopCutting();
    while (scanner().offerNextCut()) {
      makeRoom();
    }
    finishStrong();
  }

  /** Samples the wide arrays that are left, and flags what else is. Returns those arrays. */
  public List<WideArray> sampleRest() {
    abandon(scanner().work);
    abandon(scanner().links);
    List<WideArray> left = new ArrayList<>();
    if (hasArrays()) {
      for (Deque<WideArray> party : parties) {
        left.addAll(party);
      }
    }
    scanner().startSampling();
    for (int round = 0; round < SAMPLED_SLICES; round++) {
      for (int i = 0; i < left.size() && !deadline.hasPassed(); i++) {
        if (!left.get(i).isDone()) {
          sample(left.get(i));
        }
      }
    }
    return left;
  }

  private void sample(WideArray array) {
    long bytes = scanner().bytes();
    long objects = scanner().objects();
    scanner().beginRun(longRun());
    array.scanNextSlice(scanner());
    while (!scanner().work.isEmpty()) {
      if (scanner().objects() - objects > 2L * longRun() || hasPassed()) {
        abandon(scanner().work);
        abandon(scanner().links);
        return;
      }
      scanner().scanNext(scanner().work);
    }
    // A slice that leads to a large structure of its own does not stand for the others.
    if (scanner().links.isEmpty()) {
      array.sample(scanner().bytes() - bytes, scanner().objects() - objects);
    }
    abandon(scanner().links);
  }

  private void abandon(Frontier frontier) {
    while (!frontier.isEmpty()) {
      frontier.take();
      state.tables().shapes().flag(frontier.shape(), PathTrie.UNFINISHED);
    }
  }

  private boolean hasArrays() {
    for (WideArray array; (array = scanner().wideArrays.poll()) != null; ) {
      Deque<WideArray> party = partyOfShape.get(array.shape);
      if (party == null) {
        party = new ArrayDeque<>();
        partyOfShape.put(array.shape, party);
        parties.add(party);
      }
      party.add(array);
    }
    return !parties.isEmpty();
  }

  private void serve(Deque<WideArray> party) {
    int shape = party.element().shape;
    for (long until = scanner().objects() + turn;
        !party.isEmpty() && scanner().objects() < until && staysOpen(); ) {
      WideArray array = party.element();
      scanner().beginRun(longRun());
      array.scanNextSlice(scanner());
      if (array.isDone()) {
        party.remove();
        scanner().wideArrayDone(array);
      }
      scanWork();
    }
    if (party.isEmpty()) {
      partyOfShape.remove(shape);
    } else {
      parties.add(party);
    }
  }

  private void scanWork() {
    while ((!scanner().work.isEmpty() || scanner().links.isCrowded()) && staysOpen()) {
      step();
    }
  }

  /** Scans until there is room for another root, and tells whether the walk goes on. */
  public boolean makeRoom() {
    while (staysOpen() && (scanner().work.isCrowded() || scanner().links.isCrowded())) {
      step();
    }
    return !late;
  }

  private void step() {
    boolean link = scanner().links.isCrowded() && !scanner().work.isCrowded();
    scanner().scanNext(link ? scanner().links : scanner().work);
  }

  private boolean staysOpen() {
    if (isTimeToCheck()) {
      state.giveWay(deadline);
      late |= deadline.isNear();
    }
    return !late;
  }

  private boolean hasPassed() {
    if (!isTimeToCheck()) {
      return false;
    }
    state.giveWay(deadline);
    return deadline.hasPassed();
  }

  private boolean isTimeToCheck() {
    long progress = steps++ + scanner().objects();
    if (progress < nextCheck) {
      return false;
    }
    nextCheck = progress + Math.min(BETWEEN_CHECKS, FIRST_BETWEEN_CHECKS + progress / 256);
    return true;
  }
}
