package dev.linger.agent.chains;

import dev.linger.agent.chains.memory.SearchArena;
import dev.linger.agent.chains.memory.SearchMemory;
import dev.linger.agent.chains.memory.SearchRoom;
import dev.linger.agent.chains.objects.LiveHeap;
import dev.linger.agent.chains.roots.JvmRoots;
import dev.linger.agent.chains.roots.ThreadContainers;
import dev.linger.agent.chains.roots.ThreadDump;
import dev.linger.agent.chains.roots.UnlistedLocals;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.host.SplitMix;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Explanation;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.heap.Threads;
import dev.linger.events.heap.sums.Explanations;
import dev.linger.events.heap.sums.HolderTotals;
import dev.linger.events.heap.walk.Deadline;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.heap.walk.Rounds;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.heap.walk.Walk;
import dev.linger.events.heap.walk.WideArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One search of this JVM: the roots that it gives to the {@link Rounds}, and its result. */
final class Search implements Rounds.Roots {
  private final Query query;
  private final Questions questions;
  private final Deadline deadline;
  private final @Nullable JvmRoots jvmRoots;
  private final SearchState state;
  private final Walk walk;
  private final LiveHeap heap;
  private final SearchArena arena;
  private final List<Class<?>> permanent = new ArrayList<>();
  private final List<Class<?>> hidden = new ArrayList<>();
  private JvmRoots.Coverage locals = JvmRoots.Coverage.NONE;
  private int foundWithoutLocals;
  private boolean usedLocals;
  private boolean outOfSpace;
  private long bytesBeforeCut;

  Search(
      Query query,
      SearchArena arena,
      LiveHeap heap,
      @Nullable JvmRoots jvmRoots,
      Deadline deadline,
      SearchMemory memory,
      SearchRoom room) {
    this.query = query;
    this.heap = heap;
    this.arena = arena;
    this.deadline = deadline;
    this.jvmRoots = jvmRoots;
    Targets targets = new Targets(query.targets(), query.object(), heap.headers);
    SearchTables tables = SearchTables.of(arena, heap, query.cut());
    questions = query.questions().given(memory.isWorthExplaining());
    state = new SearchState(heap, tables, targets, memory.frontierCapacity(), questions, room);
    walk = new Walk(state, deadline);
  }

  RootSearch.Result run(Supplier<Class<?>[]> loaded, long heapUsed) {
    List<WideArray> unfinished = List.of();
    try {
      keepPermanent(loaded);
      Rounds.walk(heap, this, walk);
      finishCut();
      if (walk.isLate()) {
        unfinished = walk.sampleRest();
      }
    } catch (OutOfMemoryError e) {
      outOfSpace = true;
    }
    state.scanner().dropWaiting();
    heap.addresses.forget();
    if (outOfSpace) {
      HeapRoom.awaitSome();
    }
    arena.allowSummary();
    return summarise(unfinished, heapUsed);
  }

  /** The others may be garbage, and holding them for a whole search could exhaust metaspace. */
  private void keepPermanent(Supplier<Class<?>[]> loaded) {
    for (Class<?> type : loaded.get()) {
      if (heap.isPermanent(type)) {
        permanent.add(type);
      } else if (heap.mayBePermanent(type)) {
        hidden.add(type);
      }
    }
  }

  @Override
  public List<?> permanentClasses() {
    return permanent;
  }

  @Override
  public List<?> threads() {
    return ProfilerThread.liveThreads();
  }

  @Override
  public String nameOf(Object thread) {
    return ((Thread) thread).getName();
  }

  @Override
  public List<?> loaders() {
    List<ClassLoader> loaders = new ArrayList<>();
    for (ClassLoader loader = ClassLoader.getSystemClassLoader();
        loader != null;
        loader = loader.getParent()) {
      loaders.add(loader);
    }
    return loaders;
  }

  @Override
  public boolean begins(Rounds.Round round) {
    if (round == Rounds.Round.LOCALS) {
      foundWithoutLocals = state.targets().found();
    } else if (round == Rounds.Round.SOFT) {
      usedLocals = state.targets().found() > foundWithoutLocals;
      state.targets().trust(Targets.Trust.FIRST_PATH_ONLY);
    }
    return staysOpen() && !(round == Rounds.Round.SOFT && query.goal() == Query.Goal.RETAINED);
  }

  private void finishCut() {
    bytesBeforeCut = state.scanner().bytes();
    if (staysOpen() && query.goal() == Query.Goal.RETAINED) {
      state.targets().trust(Targets.Trust.NONE);
      walk.finishCut();
    }
  }

  private boolean staysOpen() {
    return !walk.isLate() && !(query.goal() == Query.Goal.PATHS && state.targets().allFound());
  }

  @Override
  public void walkLocals() {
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
    fromHiddenClasses();
  }

  /** One that nothing else leads to is garbage, or is kept by its loader. */
  private void fromHiddenClasses() {
    for (Class<?> type : hidden) {
      if (!walk.isLate() && !state.scanner().hasMet(type)) {
        walk.addPermanent(heap.describe(type));
      }
    }
    walk.finishStrong();
  }

  /** From a random one on, so that each gets its turn where one pause is too short for all. */
  private Object[] virtualThreads() {
    List<Object> threads = new ArrayList<>();
    while (!state.scanner().virtualThreads.isEmpty()) {
      threads.add(state.scanner().virtualThreads.take());
    }
    ThreadContainers.forEachVirtualThread(
        heap.fields,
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
              state.collections().byHolder(tally::holderOfCollection),
              explain(tally, paths, !partial && !walk.isLate()));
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

  /** The sizes and paths are worth having even if there is no memory for this. */
  private List<Explanation> explain(HolderTotals tally, PathBuilder paths, boolean whole) {
    try {
      arena.allowSummary();
      // It takes the C library to get the stacks of threads.
      Threads threads = jvmRoots == null || !questions.explains() ? null : new ThreadDump(jvmRoots);
      return Explanations.of(state.scanner(), tally, paths, questions, whole, threads);
    } catch (OutOfMemoryError e) {
      HeapRoom.awaitSome();
      return List.of();
    }
  }
}
