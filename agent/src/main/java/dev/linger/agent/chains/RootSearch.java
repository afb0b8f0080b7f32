package dev.linger.agent.chains;

import dev.linger.agent.instrument.ClassCatalog;
import dev.linger.agent.sampling.Census;
import dev.linger.agent.sampling.LocalProbes;
import dev.linger.agent.sampling.Tracked;
import dev.linger.events.Run;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Searches for paths to GC roots, in memory that is set aside once. One thread uses it. */
public final class RootSearch {
  private static final long MOST_OFF_HEAP = 60 << 20;
  private static final long LEAST_OFF_HEAP = 1 << 20;

  /** An object that needs a mark takes at least 16 bytes of heap; its mark takes 4 of 7/8. */
  private static final double HEAP_PER_TABLE_BYTE = 3.5;

  private final Instrumentation instrumentation;
  private final ClassCatalog catalog;
  private final AtomicLong deadline = new AtomicLong();
  private final Shapes shapes = new Shapes();
  private final Frontier frontier = new Frontier(1 << 17);
  private final Frontier softReferences = new Frontier(1 << 16);

  /** What a search found, and how it ended. */
  public record Result(
      Run.Search outcome, Map<Tracked, Census.Paths> reached, long scanned, long nanos) {
    public static final Result OFF = new Result(Run.Search.OFF, Map.of(), 0, 0);
  }

  /**
   * What a search may spend.
   *
   * @param liveHeap at least the bytes that are reachable
   * @param offHeap the most that the process can spare
   */
  public record Budget(Duration time, long liveHeap, long offHeap) {}

  public RootSearch(Instrumentation instrumentation, ClassCatalog catalog) {
    this.instrumentation = instrumentation;
    this.catalog = catalog;
  }

  /** Ends the search that is under way, if any. Any thread may call this. */
  public void hurry() {
    deadline.set(System.nanoTime());
  }

  public Result find(
      List<Tracked> samples, Supplier<List<LocalProbes.Root>> locals, Budget budget) {
    long start = System.nanoTime();
    deadline.set(start + budget.time().toNanos());
    long wanted = Math.round((double) budget.liveHeap() / HEAP_PER_TABLE_BYTE);
    long bytes =
        Math.max(LEAST_OFF_HEAP, Math.min(wanted, Math.min(MOST_OFF_HEAP, budget.offHeap())));
    try (VisitedSet visited = new VisitedSet(bytes)) {
      shapes.clear();
      Targets targets = new Targets(samples);
      Layouts layouts = new Layouts(catalog, targets::includeType);
      Walk walk = new Walk(layouts, shapes, frontier, softReferences, visited, targets, deadline);
      Run.Search outcome;
      try {
        outcome = walk.run(instrumentation.getAllLoadedClasses(), locals);
      } catch (OutOfMemoryError e) {
        outcome = Run.Search.OUT_OF_SPACE;
      }
      return new Result(
          outcome, targets.paths(shapes, layouts), walk.scanned(), System.nanoTime() - start);
    } catch (OutOfMemoryError e) {
      return new Result(Run.Search.OUT_OF_SPACE, Map.of(), 0, System.nanoTime() - start);
    } finally {
      // None of these may keep the application's objects or classes alive.
      frontier.clear();
      softReferences.clear();
      shapes.clear();
    }
  }
}
