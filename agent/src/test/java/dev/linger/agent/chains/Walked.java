package dev.linger.agent.chains;

import dev.linger.agent.chains.memory.SearchArena;
import dev.linger.agent.chains.memory.SearchRoom;
import dev.linger.agent.chains.objects.LiveHeap;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.sampling.WatchedObject;
import dev.linger.events.Explanation;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.heap.sums.Explanations;
import dev.linger.events.heap.sums.HolderTotals;
import dev.linger.events.heap.walk.Deadline;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.heap.walk.Walk;
import dev.linger.events.heap.walk.WideArray;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/** One walk from one root. Its clock is the number of objects that it has met. */
record Walked(
    ReflectedHeap.Total total,
    List<Holder> holders,
    Optional<RootPath> path,
    long retained,
    boolean complete,
    long lostMarks,
    List<Explanation> explanations) {

  /** What a test may change about a walk. */
  static final class Setup {
    int capacity = 1 << 12;
    long mostObjects = Long.MAX_VALUE / 2;
    Set<String> cut = Set.of();
    Questions questions = Questions.NONE;
    Object target = new Object();
    Runnable meanwhile = () -> {};
    RoomGauge room = new RoomGauge(1, () -> 1, System::nanoTime);
    Optional<RoomGauge> oldGeneration = Optional.empty();

    /** The objects that the walk had met when it last read its clock. */
    long met;

    /** Walks a heap that no collection disturbs. */
    Walked from(Object root) {
      Walked walked;
      do {
        walked = once(root);
      } while (walked.lostMarks() > 0);
      return walked;
    }

    SearchState newState(SearchArena arena, LiveHeap heap) {
      Targets targets = new Targets(List.of(), WatchedObject.of(target), heap.headers);
      return new SearchState(
          heap,
          SearchTables.of(arena, heap, cut),
          targets,
          capacity,
          questions,
          new SearchRoom(room, oldGeneration));
    }

    Walked once(Object root) {
      LiveHeap heap = ReflectedHeap.access();
      try (SearchArena arena = new SearchArena(64 << 20)) {
        SearchState state = newState(arena, heap);

        met = 0;
        LongSupplier clock =
            () -> {
              meanwhile.run();
              try {
                met = state.scanner().objects();
              } catch (SearchState.Freed e) {
                // No objects are met while it gives way.
              }
              return met;
            };
        Deadline deadline = new Deadline(clock, Duration.ofNanos(mostObjects), () -> false);
        Walk walk = new Walk(state, deadline, 1 << 14);
        walk.addRoot(RootPath.Kind.LOCAL, "the test", root);
        walk.finishStrong();
        long uncut = state.scanner().bytes();
        state.targets().trust(Targets.Trust.NONE);
        walk.finishCut();
        long retained = state.scanner().bytes() - uncut;
        state.targets().trust(Targets.Trust.FIRST_PATH_ONLY);
        walk.finishSoft();
        List<WideArray> left = walk.isLate() ? walk.sampleRest() : List.of();
        PathBuilder paths = new PathBuilder(state.tables());
        HolderTotals totals =
            new HolderTotals(state.tables(), paths, left, Map.of(), Long.MAX_VALUE);
        return new Walked(
            new ReflectedHeap.Total(state.scanner().bytes(), state.scanner().objects()),
            totals.holders(Holder.Accuracy.COUNTED, /* moved= */ false),
            Optional.ofNullable(state.targets().pathToExtra(paths)),
            retained,
            !walk.isLate() && state.scanner().hadRoom(),
            state.scanner().lostMarks(),
            Explanations.of(
                state.scanner(), totals, paths, questions, !walk.isLate(), /* threads= */ null));
      } finally {
        Reference.reachabilityFence(root);
      }
    }
  }

  Holder holder(String field) {
    return holders.stream()
        .filter(holder -> holder.name().endsWith(field))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no holder " + field + " in " + holders));
  }
}
