package dev.linger.analyzer.dump;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.hprof.BadDump;
import dev.linger.analyzer.hprof.DumpFile;
import dev.linger.analyzer.hprof.Hprof;
import dev.linger.analyzer.hprof.ObjectIndex;
import dev.linger.analyzer.hprof.Scratch;
import dev.linger.analyzer.model.HeapDump;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Emission;
import dev.linger.events.Explanation;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.Run;
import dev.linger.events.heap.sums.Explanations;
import dev.linger.events.heap.sums.HolderTotals;
import dev.linger.events.heap.walk.Deadline;
import dev.linger.events.heap.walk.Frontier;
import dev.linger.events.heap.walk.PathBuilder;
import dev.linger.events.heap.walk.Questions;
import dev.linger.events.heap.walk.Rounds;
import dev.linger.events.heap.walk.Scanner;
import dev.linger.events.heap.walk.SearchTables;
import dev.linger.events.heap.walk.Walk;
import dev.linger.events.heap.walk.WalkListener;
import dev.linger.events.heap.walk.WalkState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** One search of a heap dump, from the file to the report. */
public final class DumpSearch implements WalkState {
  private final DumpHeap heap;
  private final Scratch scratch;
  private final Questions questions;
  private final Progress progress;
  private final Deadline deadline =
      new Deadline(System::nanoTime, Duration.ofNanos(Long.MAX_VALUE), () -> false);
  private final Scanner scanner;

  /** Hears what is being done, and what share of that is. */
  public interface Progress {
    void update(String activity, double share);
  }

  private DumpSearch(DumpHeap heap, Scratch scratch, Questions questions, Progress progress) {
    this.heap = heap;
    this.scratch = scratch;
    this.questions = questions;
    this.progress = progress;
    scanner =
        new Scanner(
            SearchTables.of(scratch, heap, Set.of()),
            WalkListener.NONE,
            Frontier.LARGEST,
            questions);
  }

  /**
   * Reads a file that begins as a heap dump does, plain or gzipped.
   *
   * @throws Refusal if it gives no answer
   */
  public static HeapReport of(Path path, Questions questions, Progress progress) {
    try (Scratch scratch = openScratch()) {
      Hprof file =
          new Hprof(
              DumpFile.map(path, scratch, share -> progress.update("unpacking", share)), scratch);
      ObjectIndex index =
          new ObjectIndex(file, scratch, share -> progress.update("indexing", share));
      DumpHeap heap = new DumpHeap(file, index, new DumpClasses(file, index, scratch));
      return new DumpSearch(heap, scratch, questions, progress).run(path.toString());
    } catch (BadDump e) {
      throw new Refusal(path + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw Refusal.of(path, e);
    } catch (UncheckedIOException e) {
      throw Refusal.of(
          "cannot use a scratch file in "
              + System.getProperty("java.io.tmpdir")
              + "; choose another folder with -Djava.io.tmpdir",
          Objects.requireNonNull(e.getCause()));
    }
  }

  private static Scratch openScratch() {
    try {
      return new Scratch();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Scanner scanner() {
    return scanner;
  }

  @Override
  public void giveWay(Deadline unused) {
    progress.update("searching", (double) scanner.objects() / (double) heap.index.size());
  }

  private HeapReport run(String name) {
    DumpRoots.findUnloadable(heap);
    LayoutFit fit = LayoutFit.of(heap);
    heap.classes.assume(fit.layout());
    // The walk has only one thread.
    CompletableFuture<Census> counting =
        CompletableFuture.supplyAsync(() -> Census.take(heap, questions.type()));
    DumpThreads threads = new DumpThreads(heap, scratch);
    Walk walk = new Walk(this, deadline);
    DumpRoots roots = new DumpRoots(heap, threads, walk, scanner);
    Rounds.walk(heap, roots, walk);
    Census census = await(counting);
    roots.walkRest(census.classValueMaps());
    Optional<HeapDump.Loss> loss = walkOrphans(walk);
    if (census.objects() == 0) {
      throw new BadDump(
          loss.isPresent()
              ? "it was cut off before its first objects"
              : "it has no Java heap in it");
    }
    ObjectLayout layout = fit.layout();
    HeapDump dump =
        new HeapDump(
            heap.file.bytes.size(),
            census.objects(),
            heap.classes.all().size(),
            questions.type().isEmpty() ? Emission.UNKNOWN : census.wanted(),
            new HeapDump.Layout(
                layout.headerBytes(), layout.referenceBytes(), layout.alignment(), fit.share()),
            loss,
            threads.failed());
    Instance jvm = Instance.of(name, summarise(threads, census, loss.isEmpty()));
    return new HeapReport(Report.of(List.of(jvm), List.of()), questions.type(), Optional.of(dump));
  }

  private static Census await(CompletableFuture<Census> counting) {
    try {
      return counting.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof BadDump bad ? bad : e;
    }
  }

  private Optional<HeapDump.Loss> walkOrphans(Walk walk) {
    if (heap.file.hasEnded() && heap.index.unreadBytes() == 0) {
      return Optional.empty();
    }
    Orphans orphans = new Orphans(heap, scratch);
    orphans.walk(walk, scanner);
    return Optional.of(
        new HeapDump.Loss(
            !heap.file.hasEnded(), heap.index.unreadBytes(), orphans.danglingShare()));
  }

  private Emission summarise(DumpThreads threads, Census census, boolean complete) {
    PathBuilder paths = new PathBuilder(tables());
    HolderTotals totals = new HolderTotals(tables(), paths, List.of(), Map.of(), 0);
    List<Holder> holders =
        totals.holders(
            complete ? Holder.Accuracy.COUNTED : Holder.Accuracy.AT_LEAST, /* moved= */ false);
    List<Explanation> explanations =
        Explanations.of(scanner, totals, paths, questions, complete, threads);
    DumpedJvm jvm = new DumpedJvm(heap);
    Run run =
        Run.ofDump(
            jvm.name(),
            heap.file.time(),
            new Run.SearchSummary(
                complete ? Run.Search.COMPLETE : Run.Search.INCOMPLETE,
                deadline.elapsed() / 1_000_000,
                scanner.objects()),
            jvm.ownPackages());
    HeapTotal total =
        new HeapTotal(
            0,
            scanner.bytes(),
            scanner.objects(),
            0,
            census.bytes(),
            /* collected= */ false,
            complete,
            /* exactRoots= */ complete,
            /* moved= */ false);
    return Emission.ofSearch(
        run,
        holders,
        jvm.pools(threads.platform().size()),
        List.of(total),
        List.of(),
        explanations);
  }
}
