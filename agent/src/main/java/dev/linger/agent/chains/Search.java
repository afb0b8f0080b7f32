package dev.linger.agent.chains;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.SplitMix;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One search, as rounds of ever weaker roots: classes of the built-in loaders and threads; local
 * variables and JNI references; soft references; and the finalizer's queue. An object belongs to
 * the first round that reaches it. Other classes are reached only from an object or a loader, so a
 * leaked loader's path names what pins it and not its own statics.
 */
final class Search {
  private final Query query;
  private final Questions questions;
  private final Deadline deadline;
  private final @Nullable JvmRoots jvmRoots;
  private final SearchState state;
  private final Walk walk;
  private JvmRoots.Coverage locals = JvmRoots.Coverage.NONE;
  private boolean usedLocals;
  private boolean outOfSpace;
  private long bytesBeforeCut;

  Search(
      Query query,
      SearchArena arena,
      HeapAccess heap,
      @Nullable JvmRoots jvmRoots,
      Deadline deadline,
      SearchMemory memory,
      SearchRoom room) {
    this.query = query;
    this.deadline = deadline;
    this.jvmRoots = jvmRoots;
    Targets targets = new Targets(query.targets(), query.object(), heap.headers());
    SearchTables tables = SearchTables.of(arena, heap, query.cut(), targets::includeType);
    questions = query.questions().given(memory);
    state = new SearchState(tables, targets, memory.frontierCapacity(), questions, room);
    walk = new Walk(state, deadline);
  }

  RootSearch.Result run(Supplier<Class<?>[]> loaded, long heapUsed) {
    List<WideArray> unfinished = List.of();
    try {
      rounds(permanentClasses(loaded));
      if (walk.isLate()) {
        unfinished = walk.sampleRest();
      }
    } catch (OutOfMemoryError e) {
      outOfSpace = true;
    }
    state.scanner().dropWaiting();
    state.tables().arena().allowSummary();
    return summarise(unfinished, heapUsed);
  }

  /** The others may be garbage, and holding them for a whole search could exhaust metaspace. */
  private List<Class<?>> permanentClasses(Supplier<Class<?>[]> loaded) {
    List<Class<?>> permanent = new ArrayList<>();
    for (Class<?> type : loaded.get()) {
      if (state.tables().types().isPermanent(type)) {
        permanent.add(type);
      }
    }
    return permanent;
  }

  private void rounds(List<Class<?>> classes) {
    fromThreadsAndClasses(classes);
    int foundWithoutLocals = state.targets().found();
    if (staysOpen()) {
      fromLocals();
    }
    usedLocals = state.targets().found() > foundWithoutLocals;
    state.targets().trust(Targets.Trust.FIRST_PATH_ONLY);
    if (staysOpen() && query.goal() != Query.Goal.RETAINED) {
      walk.finishSoft();
    }
    if (staysOpen()) {
      Finalizers.offer(state.tables().fields(), deadline, walk::addRoot);
      walk.finishStrong();
    }
    bytesBeforeCut = state.scanner().bytes();
    if (staysOpen() && query.goal() == Query.Goal.RETAINED) {
      state.targets().trust(Targets.Trust.NONE);
      walk.finishCut();
    }
  }

  private boolean staysOpen() {
    return !walk.isLate() && !(query.goal() == Query.Goal.PATHS && state.targets().allFound());
  }

  private void fromThreadsAndClasses(List<Class<?>> classes) {
    for (Thread thread : ProfilerThread.liveThreads()) {
      walk.addRoot(RootPath.Kind.THREAD, "thread \"" + thread.getName() + "\"", thread);
    }
    for (ClassLoader loader = ClassLoader.getSystemClassLoader();
        loader != null;
        loader = loader.getParent()) {
      walk.addRoot(
          RootPath.Kind.CLASS_LOADER, "class loader " + loader.getClass().getName(), loader);
    }
    // Of two equally short paths the first wins, and the application's own says more. The JVM lists
    // the newest class first, so going backwards keeps the order from one search to the next.
    for (boolean boot : new boolean[] {false, true}) {
      for (int i = classes.size() - 1; i >= 0 && !walk.isLate(); i--) {
        if ((classes.get(i).getClassLoader() == null) == boot) {
          walk.addPermanent(classes.get(i));
        }
      }
    }
    walk.finishStrong();
  }

  private void fromLocals() {
    from(query.locals().certain());
    if (jvmRoots != null
        && staysOpen()
        && query
            .locals()
            .unexplained()
            .test(state.targets().unreached(), state.scanner().bytes())) {
      locals = jvmRoots.offer(this::virtualThreads, walk);
      walk.finishStrong();
      outOfSpace |= state.scanner().virtualThreads.hasOverflowed();
    }
    state.targets().trust(Targets.Trust.DOUBTFUL);
    from(query.locals().probed());
  }

  /** From a random one on, so that each gets its turn where one pause is too short for all. */
  private Object[] virtualThreads() {
    List<Object> threads = new ArrayList<>();
    while (!state.scanner().virtualThreads.isEmpty()) {
      threads.add(state.scanner().virtualThreads.take());
    }
    ThreadContainers.forEachVirtualThread(
        state.tables().fields(),
        thread -> {
          if (!state.scanner().hasMet(thread)) {
            threads.add(thread);
          }
        });
    Collections.rotate(threads, (int) SplitMix.mix(System.nanoTime()));
    return threads.toArray();
  }

  private void from(List<LocalProbes.Root> roots) {
    for (LocalProbes.Root local : roots) {
      walk.addRoot(RootPath.Kind.LOCAL, local.description(), local.value());
    }
    walk.finishStrong();
  }

  private RootSearch.Result summarise(List<WideArray> unfinished, long heapUsed) {
    boolean lostSome =
        outOfSpace
            || !state.scanner().hadRoom()
            || (state.scanner().softReferences.hasOverflowed()
                && query.goal() != Query.Goal.RETAINED);
    Run.Search outcome =
        walk.isLate()
            ? Run.Search.OUT_OF_TIME
            : lostSome
                ? Run.Search.OUT_OF_SPACE
                : locals == JvmRoots.Coverage.SOME ? Run.Search.INCOMPLETE : Run.Search.COMPLETE;
    PathBuilder paths = new PathBuilder(state.tables());
    double moved =
        (double) state.scanner().lostMarks() / (double) Math.max(1, state.scanner().objects());
    RootSearch.Conditions conditions =
        new RootSearch.Conditions(
            locals == JvmRoots.Coverage.ALL && !walk.isLate(), usedLocals, moved);
    RootSearch.Sums sums = RootSearch.Sums.NONE;
    if (query.goal() == Query.Goal.HOLDERS) {
      Map<Integer, Double> unlisted =
          jvmRoots == null || locals != JvmRoots.Coverage.SOME
              ? Map.of()
              : UnlistedLocals.of(state.tables(), jvmRoots.partlyListed());
      HolderTotals tally =
          new HolderTotals(
              state.tables(), paths, unfinished, unlisted, heapUsed - state.scanner().bytes());
      boolean partial = lostSome || !walk.hasSeenSkeleton();
      List<Holder> holders =
          tally.holders(
              partial ? Holder.Accuracy.AT_LEAST : Holder.Accuracy.COUNTED, conditions.hasMoved());
      sums =
          new RootSearch.Sums(
              holders,
              state.scanner().bytes() + tally.estimatedBytes(),
              state.scanner().objects() + tally.estimatedObjects(),
              tally.estimatedBytes(),
              heapUsed,
              partial ? Set.of() : tally.finished(),
              tally.cutShort(partial),
              state.scanner().collections.byHolder(tally::holderOfCollection),
              Explanations.of(
                  state, tally, paths, questions, !partial && !walk.isLate(), jvmRoots != null));
    }
    return new RootSearch.Result(
        outcome,
        state.targets().paths(paths),
        state.targets().pathToExtra(paths),
        sums,
        state.scanner().bytes() - bytesBeforeCut,
        conditions,
        state.scanner().objects(),
        deadline.elapsed());
  }
}
