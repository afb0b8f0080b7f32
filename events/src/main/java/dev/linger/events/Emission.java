package dev.linger.events;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import jdk.jfr.Label;
import jdk.jfr.Name;

/**
 * Everything that Linger knew about one JVM at one moment. Each component is one JFR event type.
 * Times inside it are milliseconds since sampling started.
 */
public record Emission(
    @Name("linger.Emission") @Label("Emission") Run run,
    @Name("linger.OldObject") @Label("Old Object") List<Sample> objects,
    @Name("linger.ClassLoader") @Label("Class Loader") List<Sample> loaders,
    @Name("linger.NativeBlock") @Label("Native Block") List<Sample> blocks,
    @Name("linger.Garbage") @Label("Collected Sample") List<Sample> garbage,
    @Name("linger.Turnover") @Label("Site Turnover") List<Turnover> turnover,
    @Name("linger.Generation") @Label("Generation") List<Generation> generations,
    @Name("linger.NativeTotal") @Label("Native Total") List<NativeTotal> nativeTotals,
    @Name("linger.Distribution") @Label("Distribution") List<Distribution> distributions,
    @Name("linger.Finding") @Label("Earlier Finding") List<Suspect> findings,
    @Name("linger.Holder") @Label("Holder") List<Holder> holders,
    @Name("linger.Pool") @Label("Pool") List<Pool> pools,
    @Name("linger.HeapTotal") @Label("Heap Total") List<HeapTotal> heapTotals,
    @Name("linger.HolderHistory") @Label("Holder History") List<HolderHistory> holderHistories,
    @Name("linger.Retention") @Label("Retention") List<Retention> retentions,
    @Name("linger.OutOfMemory") @Label("Out of Memory") List<OutOfMemory> outOfMemory,
    @Name("linger.Cost") @Label("Cost of Searches") List<Cost> costs,
    @Name("linger.Explanation") @Label("Explanation") List<Explanation> explanations) {

  /**
   * Raised only by a change that an older reader would misread. Added events, fields and enum
   * constants do not raise it.
   */
  public static final int FORMAT_VERSION = 3;

  /** Stands for a figure that is not known. */
  public static final long UNKNOWN = -1;

  /** One without samples, which has only what a search found. */
  public static Emission ofSearch(
      Run run,
      List<Holder> holders,
      List<Pool> pools,
      List<HeapTotal> totals,
      List<HolderHistory> histories,
      List<Explanation> explanations) {
    return new Emission(
        run,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        holders,
        pools,
        totals,
        histories,
        List.of(),
        List.of(),
        List.of(),
        explanations);
  }

  /** The total of the search that gave the {@link #holders}. Empty if there was none. */
  public Optional<HeapTotal> heapTotal() {
    for (int i = heapTotals.size() - 1; i >= 0; i--) {
      if (heapTotals.get(i).time() == run.elapsed() || run.trigger() == Run.Trigger.CHECKPOINT) {
        return Optional.of(heapTotals.get(i));
      }
    }
    return Optional.empty();
  }

  /** What that search found out about them. */
  public Explanation explanation() {
    return explanations.isEmpty() ? Explanation.NONE : explanations.get(0);
  }

  public Emission withRetentions(List<Retention> found) {
    return new Emission(
        run,
        objects,
        loaders,
        blocks,
        garbage,
        turnover,
        generations,
        nativeTotals,
        distributions,
        findings,
        holders,
        pools,
        heapTotals,
        holderHistories,
        found,
        outOfMemory,
        costs,
        explanations);
  }

  /** Heap objects, class loaders and native blocks together. */
  public List<Sample> samples() {
    List<Sample> all = new ArrayList<>(objects);
    all.addAll(loaders);
    all.addAll(blocks);
    return Collections.unmodifiableList(all);
  }
}
