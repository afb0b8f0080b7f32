package dev.linger.agent.chains;

import dev.linger.agent.host.ProfilerThread;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import java.util.ArrayList;
import java.util.List;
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
  /** Each batch of virtual threads is one pause. */
  private static final int VIRTUAL_THREADS_AT_ONCE = 4096;

  /** Sizes are called estimates if more than this share of the objects lost their marks. */
  private static final double TOLERABLY_MOVED = 0.02;

  private final Query query;
  private final Deadline deadline;
  private final @Nullable JvmRoots jvmRoots;
  private final Targets targets;
  private final SearchTables tables;
  private final Scanner scanner;
  private final Walk walk;
  private boolean exactRoots;
  private boolean usedLocals;
  private boolean outOfSpace;
  private long bytesBeforeCut;

  Search(
      Query query,
      SearchArena arena,
      HeapAccess heap,
      @Nullable JvmRoots jvmRoots,
      Deadline deadline,
      int capacity) {
    this.query = query;
    this.deadline = deadline;
    this.jvmRoots = jvmRoots;
    targets = new Targets(query.targets(), query.object(), heap.headers());
    tables = SearchTables.of(arena, heap, query.cut(), targets::includeType);
    scanner = new Scanner(tables, targets, capacity);
    walk = new Walk(tables, scanner, deadline);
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
    tables.arena().allowSummary();
    return summarise(unfinished, heapUsed);
  }

  /** The others may be garbage, and holding them for a whole search could exhaust metaspace. */
  private List<Class<?>> permanentClasses(Supplier<Class<?>[]> loaded) {
    List<Class<?>> permanent = new ArrayList<>();
    for (Class<?> type : loaded.get()) {
      if (tables.types().isPermanent(type)) {
        permanent.add(type);
      }
    }
    return permanent;
  }

  private void rounds(List<Class<?>> classes) {
    fromThreadsAndClasses(classes);
    int foundWithoutLocals = targets.found();
    if (staysOpen()) {
      fromLocals();
    }
    usedLocals = targets.found() > foundWithoutLocals;
    targets.trust(Targets.Trust.FIRST_PATH_ONLY);
    if (staysOpen() && query.goal() != Query.Goal.RETAINED) {
      walk.finishSoft();
    }
    if (staysOpen()) {
      Finalizers.offer(tables.fields(), deadline, walk::addRoot);
      walk.finishStrong();
    }
    bytesBeforeCut = scanner.bytes();
    if (staysOpen() && query.goal() == Query.Goal.RETAINED) {
      targets.trust(Targets.Trust.NONE);
      walk.finishCut();
    }
  }

  private boolean staysOpen() {
    return !walk.isLate() && !(query.goal() == Query.Goal.PATHS && targets.allFound());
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
        && query.locals().unexplained().test(targets.unreached(), scanner.bytes())) {
      exactRoots = jvmRoots.offer(walk::addRoot);
      walk.finishStrong();
      while (!scanner.virtualThreads.isEmpty() && staysOpen()) {
        List<Object> batch = new ArrayList<>();
        while (!scanner.virtualThreads.isEmpty() && batch.size() < VIRTUAL_THREADS_AT_ONCE) {
          batch.add(scanner.virtualThreads.take());
        }
        exactRoots &= jvmRoots.offerVirtual(batch.toArray(), walk::addRoot);
        walk.finishStrong();
      }
      outOfSpace |= scanner.virtualThreads.hasOverflowed() || (!exactRoots && !walk.isLate());
    }
    targets.trust(Targets.Trust.DOUBTFUL);
    from(query.locals().probed());
  }

  private void from(List<LocalProbes.Root> locals) {
    for (LocalProbes.Root local : locals) {
      walk.addRoot(RootPath.Kind.LOCAL, local.description(), local.value());
    }
    walk.finishStrong();
  }

  private RootSearch.Result summarise(List<WideArray> unfinished, long heapUsed) {
    boolean lostSome =
        outOfSpace
            || !scanner.hadRoom()
            || (scanner.softReferences.hasOverflowed() && query.goal() != Query.Goal.RETAINED);
    Run.Search outcome =
        walk.isLate()
            ? Run.Search.OUT_OF_TIME
            : lostSome ? Run.Search.OUT_OF_SPACE : Run.Search.COMPLETE;
    PathBuilder paths = new PathBuilder(tables);
    double moved = (double) scanner.lostMarks() / (double) Math.max(1, scanner.objects());
    RootSearch.Sums sums = RootSearch.Sums.NONE;
    if (query.goal() == Query.Goal.HOLDERS) {
      HolderTotals tally = new HolderTotals(tables, paths, unfinished, heapUsed - scanner.bytes());
      Holder.Accuracy best =
          moved > TOLERABLY_MOVED ? Holder.Accuracy.ESTIMATED : Holder.Accuracy.COUNTED;
      boolean partial = lostSome || !walk.hasSeenSkeleton();
      sums =
          new RootSearch.Sums(
              tally.holders(partial ? Holder.Accuracy.AT_LEAST : best),
              scanner.bytes() + tally.estimatedBytes(),
              scanner.objects() + tally.estimatedObjects(),
              tally.estimatedBytes(),
              heapUsed,
              partial ? Set.of() : tally.finished());
    }
    return new RootSearch.Result(
        outcome,
        targets.paths(paths),
        targets.pathToExtra(paths),
        sums,
        scanner.bytes() - bytesBeforeCut,
        new RootSearch.Conditions(exactRoots, usedLocals, moved),
        scanner.objects(),
        deadline.elapsed());
  }
}
