package dev.linger.events;

import jdk.jfr.Label;
import jdk.jfr.Timespan;

/**
 * What the searches of one kind have cost since sampling started, with their verdicts. The rest of
 * {@link Run#profilerCpuTime} went into samples, gauges, entry counts and checkpoints.
 */
public record Cost(
    @Label("Purpose") Purpose purpose,
    @Label("Searches") long searches,
    @Label("CPU Time") @Timespan(Timespan.MILLISECONDS) long cpuTime) {

  /** Why a search was made. */
  public enum Purpose {
    /** To keep up with a heap that is understood. */
    WATCH,
    /** To understand something that grows. */
    INVESTIGATION,
    /** For a dump: on request, by the period that the user has set, or as memory ran short. */
    @Fallback
    DUMP
  }
}
