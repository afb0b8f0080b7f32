package dev.linger.agent.chains;

import dev.linger.agent.chains.fields.ClassFileFields;
import dev.linger.agent.chains.fields.FieldOffsets;
import dev.linger.agent.chains.fields.JvmFields;
import dev.linger.agent.chains.memory.SearchArena;
import dev.linger.agent.chains.memory.SearchMemory;
import dev.linger.agent.chains.memory.SearchRoom;
import dev.linger.agent.chains.objects.Addresses;
import dev.linger.agent.chains.objects.LiveHeap;
import dev.linger.agent.chains.objects.Sizes;
import dev.linger.agent.chains.roots.JvmRoots;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.Log;
import dev.linger.agent.host.PlatformBeans;
import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Reachability;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Explanation;
import dev.linger.events.Holder;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.heap.sums.HolderTotals;
import dev.linger.events.heap.walk.Deadline;
import dev.linger.events.verdict.common.Lists;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Searches the heap while the application runs, for paths to samples and for bytes by holder. It
 * keeps no memory between requests. One thread uses it.
 */
public final class RootSearch {
  /** As many holders as a search lists. */
  public static final int MOST_HOLDERS = HolderTotals.MOST_HOLDERS;

  private final Instrumentation instrumentation;
  private final SearchRoom room;
  private final @Nullable LiveHeap heap;
  private final @Nullable JvmRoots jvmRoots;

  /**
   * What a search found, and how it ended.
   *
   * @param pathToObject the path to the {@link Query#object}, if there is one
   * @param retainedBytes what only the cut holders led to
   */
  public record Result(
      Run.Search outcome,
      Map<Tracked, Reachability.Paths> reached,
      @Nullable RootPath pathToObject,
      Sums sums,
      long retainedBytes,
      Conditions conditions,
      long scanned,
      long nanos) {
    public static final Result OFF = empty(Run.Search.OFF, 0);

    static Result empty(Run.Search outcome, long nanos) {
      return new Result(
          outcome, Map.of(), null, Sums.NONE, 0, new Conditions(false, false, 0), 0, nanos);
    }

    /** Whether it began, and was then given up because the heap ran out. */
    public boolean gaveWay() {
      return outcome == Run.Search.OUT_OF_SPACE && scanned == 0 && nanos > 0;
    }

    /** What may go into later recordings, which never hold the application's data. */
    public Result withoutExamples() {
      return new Result(
          outcome,
          reached,
          pathToObject,
          sums.withoutExamples(),
          retainedBytes,
          conditions,
          scanned,
          nanos);
    }

    public Result with(Map<Tracked, Reachability.Paths> paths, long allNanos) {
      return new Result(
          outcome, paths, pathToObject, sums, retainedBytes, conditions, scanned, allNanos);
    }
  }

  /**
   * The largest holders, and the sums over all. See {@link dev.linger.events.HeapTotal}.
   *
   * @param finished the names of those that were walked to their end
   * @param cutShort those of which an unknown part is missing
   * @param collections the fields through which a holder's entries can be counted again
   * @param explanations one if the search was to explain, and could
   */
  public record Sums(
      List<Holder> holders,
      long bytes,
      long objects,
      long estimatedBytes,
      long heapUsed,
      Set<String> finished,
      Set<Holder> cutShort,
      Map<Holder, List<CollectionField>> collections,
      List<Explanation> explanations) {
    static final Sums NONE =
        new Sums(List.of(), 0, 0, 0, 0, Set.of(), Set.of(), Map.of(), List.of());

    Sums withoutExamples() {
      return new Sums(
          holders,
          bytes,
          objects,
          estimatedBytes,
          heapUsed,
          finished,
          cutShort,
          collections,
          Lists.map(explanations, Explanation::withoutExamples));
    }
  }

  /**
   * What bears on how far a result can be trusted.
   *
   * @param exactRoots whether the JVM gave its roots
   * @param usedLocals whether only locals or JNI references led to some target
   * @param moved the share of the objects that a collection moved after they had been met
   */
  public record Conditions(boolean exactRoots, boolean usedLocals, double moved) {
    /** Sizes are called estimates if more than this share of the objects lost their marks. */
    private static final double TOLERABLY_MOVED = 0.02;

    public boolean hasMoved() {
      return moved > TOLERABLY_MOVED;
    }
  }

  /**
   * Tests how this JVM can be read, and says in one line if it cannot.
   *
   * @param catalog the source of fields, or null to ask the JVM through the native library
   * @param coloured whether the collector keeps its own bits in references, as ZGC does
   */
  public RootSearch(
      Instrumentation instrumentation,
      @Nullable ClassCatalog catalog,
      boolean coloured,
      SearchRoom room,
      Log log) {
    this.instrumentation = instrumentation;
    this.room = room;
    jvmRoots = catalog == null ? new JvmRoots() : null;
    FieldOffsets fields =
        new FieldOffsets(catalog == null ? new JvmFields() : new ClassFileFields(catalog));
    Addresses addresses = Addresses.calibrate(instrumentation::getObjectSize, coloured);
    String unreadable =
        hasValueObjects()
            ? "value objects"
            : addresses == null
                ? "the addresses of objects"
                : fields.canReadStatics() ? "" : "static fields";
    if (addresses != null && unreadable.isEmpty()) {
      heap = new LiveHeap(fields, new Sizes(instrumentation::getObjectSize), addresses);
    } else {
      heap = null;
      log.warn(
          "this JDK does not let Linger read "
              + unreadable
              + ", so reports will have no paths and no holders");
    }
  }

  /** With those of JEP 401, a field may be flattened into its owner, and is then no reference. */
  private static boolean hasValueObjects() {
    return Class.forName(Object.class.getModule(), "java.lang.IdentityException") != null
        && PlatformBeans.runtime().getInputArguments().contains("--enable-preview");
  }

  /** Ends the searches of one request, which share the JVM's list of roots. */
  public void endRequest() {
    if (jvmRoots != null) {
      jvmRoots.endRequest();
    }
  }

  /** What threads that have since ended held when the JVM last gave its roots. */
  public List<LocalProbes.Root> localsOfEndedThreads() {
    return jvmRoots == null ? List.of() : jvmRoots.ofEndedThreads();
  }

  /** Searches until it is done, the time is up, or it is hurried. */
  public Result find(Query query, Duration time, SearchMemory memory, BooleanSupplier hurried) {
    if (heap == null) {
      return Result.OFF;
    }
    if (!memory.isEnough()) {
      return Result.empty(Run.Search.OUT_OF_SPACE, 0);
    }
    Deadline deadline = new Deadline(System::nanoTime, time, hurried);
    try (SearchArena arena = new SearchArena(memory.offHeap())) {
      return new Search(query, arena, heap, jvmRoots, deadline, memory, room)
          .run(instrumentation::getAllLoadedClasses, memory.heapUsed());
    } catch (OutOfMemoryError | SearchState.Freed e) {
      // What follows takes heap, so it comes after the search has let go.
    } finally {
      room.free();
      heap.addresses.forget();
    }
    HeapRoom.awaitSome();
    return Result.empty(Run.Search.OUT_OF_SPACE, deadline.elapsed());
  }
}
