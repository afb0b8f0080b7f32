package dev.linger.agent.offheap.query;

import dev.linger.NativeMemory;
import dev.linger.agent.host.JvmGauges;
import dev.linger.agent.offheap.NativeTracker;
import dev.linger.agent.offheap.state.NativeState;
import dev.linger.events.verdict.common.Units;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the {@code native} command. */
public final class NativeQueries {
  private final NativeTracker tracker;
  private final Supplier<JvmGauges> gauges;
  private volatile @Nullable MemoryOverview baseline;

  public NativeQueries(NativeTracker tracker, Supplier<JvmGauges> gauges) {
    this.tracker = tracker;
    this.gauges = gauges;
  }

  public String answer(String query, NativeMemory.Scale scale) {
    if (query.equals("shutdown")) {
      tracker.shutDown("it was asked to", true);
      baseline = null;
      return "Native tracking is shut down.";
    }
    if (query.equals("statistics")) {
      return statistics(read(tracker::statistics), scale);
    }
    MemoryOverview now = read(state -> MemoryOverview.of(state, gauges.get()));
    if (query.startsWith("detail") && !tracker.intake().takesStacks()) {
      throw new IllegalStateException("stacks are not tracked at native=summary");
    }
    return switch (query) {
      case "summary" -> new NativeText(now, now, scale).summary().toString();
      case "detail" -> new NativeText(now, now, scale).summary().regions().sites(false).toString();
      case "summary.diff" -> new NativeText(now, baseline(), scale).summary().toString();
      case "detail.diff" -> new NativeText(now, baseline(), scale).summary().sites(true).toString();
      case "baseline" -> {
        baseline = now;
        yield "Baseline taken.";
      }
      default -> throw new IllegalArgumentException("unknown query '" + query + "'");
    };
  }

  private MemoryOverview baseline() {
    MemoryOverview taken = baseline;
    if (taken == null) {
      throw new IllegalStateException("there is no baseline; take one with 'baseline' first");
    }
    return taken;
  }

  private <T> T read(Function<NativeState, T> reader) {
    return tracker
        .read(reader)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "native tracking is off: " + tracker.reason().orElse("a record was lost")));
  }

  private String statistics(NativeTracker.Statistics figures, NativeMemory.Scale scale) {
    return String.join(
        "\n",
        "Native Memory Tracking Statistics (Linger):",
        "",
        "Level: " + (tracker.intake().takesStacks() ? "detail" : "summary"),
        "Records: " + figures.records(),
        "Generations merged: " + figures.batches(),
        "Generations waiting: " + figures.waiting() + " of " + NativeTracker.RING,
        "Sync points skipped: " + figures.skipped(),
        "Classes loaded at the last generation: " + figures.loadedClasses(),
        "Time merging: " + figures.mergeMillis() + " ms",
        "Heap for tables: " + NativeText.amount(figures.footprint(), scale),
        "Heap for recorders: " + NativeText.amount(figures.journalBytes(), scale),
        "Live samples: " + figures.samples(),
        "Stacks are taken: "
            + (figures.interval() == 0
                ? "for every block"
                : "every " + Units.bytes((double) figures.interval())));
  }
}
