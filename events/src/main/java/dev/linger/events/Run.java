package dev.linger.events;

import static dev.linger.events.Emission.UNKNOWN;

import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/**
 * The JVM, the moment and the profiler's state.
 *
 * @param packages those of the user's own code, as in {@link OwnCode}
 */
public record Run(
    Jvm jvm,
    @Label("Trigger") Trigger trigger,
    @Label("Elapsed") @Timespan(Timespan.MILLISECONDS) long elapsed,
    Timeline timeline,
    MemoryLimits limits,
    Sampling sampling,
    SearchSummary rootSearch,
    @Label("Profiler Threads' CPU Time") @Timespan(Timespan.MILLISECONDS) long profilerCpuTime,
    @Label("Blind Spots") List<String> blindSpots,
    @Label("Own Packages") List<String> packages) {

  /** That of a heap dump, which says little about its JVM. */
  public static Run ofDump(String jvm, long time, SearchSummary search, List<String> packages) {
    return new Run(
        new Jvm("", UNKNOWN, jvm, "", UNKNOWN),
        Trigger.REQUEST,
        0,
        Timeline.from(time),
        new MemoryLimits(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN),
        Sampling.none(Source.OTHER, ""),
        search,
        0,
        List.of(),
        packages);
  }

  /** The same run with another end and another warm-up. */
  public Run between(long from, long until) {
    return new Run(
        jvm,
        until < elapsed ? Trigger.REQUEST : trigger,
        until,
        new Timeline(timeline.startedAt(), timeline.resumptions(), from),
        limits,
        sampling,
        rootSearch,
        profilerCpuTime,
        blindSpots,
        packages);
  }

  /** Which JVM it was. */
  public record Jvm(
      @Name("jvmId") @Label("JVM Identity") String id,
      @Label("Process Identifier") long pid,
      @Name("jvm") @Label("JVM") String name,
      @Label("Collectors") String collectors,
      @Name("jvmStartedAt") @Label("JVM Started") @Timestamp long startedAt) {}

  /**
   * When sampling ran.
   *
   * @param resumptions two entries for each pause of sampling: the milliseconds sampled before it,
   *     and the time at which it ended, in milliseconds since the epoch
   * @param warmup the time after the start whose growth is no leak, or {@code -1} to leave it to
   *     Linger
   */
  public record Timeline(
      @Label("Sampling Started") @Timestamp long startedAt,
      @Label("Resumptions") List<Long> resumptions,
      @Label("Warm-up") @Timespan(Timespan.MILLISECONDS) long warmup) {

    /** One without pauses or a given warm-up. */
    public static Timeline from(long startedAt) {
      return new Timeline(startedAt, List.of(), UNKNOWN);
    }

    /** When this many milliseconds had been sampled, in milliseconds since the epoch. */
    public long epochMillis(long sampled) {
      long origin = startedAt;
      for (int i = 0; i + 1 < resumptions.size() && resumptions.get(i) <= sampled; i += 2) {
        origin = resumptions.get(i + 1) - resumptions.get(i);
      }
      return origin + sampled;
    }
  }

  /** A limit that does not exist is {@code -1}. */
  public record MemoryLimits(
      @Label("Maximum Heap") @DataAmount long maxHeap,
      @Label("Maximum Metaspace") @DataAmount long maxMetaspace,
      @Label("Maximum Direct Memory") @DataAmount long maxDirectMemory,
      @Label("Container Memory Limit") @DataAmount long memoryLimit) {}

  /** Where the heap samples came from, and how much they could show. */
  public record Sampling(
      @Label("Source of Samples") Source source,
      @Name("sourceReason") @Label("Reason for the Source") String reason,
      @Label("Queue Capacity") int capacity,
      @Label("Smallest Visible Step") @DataAmount long resolution,
      @Label("Instrumented Classes") long instrumentedClasses,
      @Label("Classes Left Unchanged") long failedClasses,
      @Label("Quiet Switches") int quietSwitches) {

    /** That of a run which took no samples. */
    public static Sampling none(Source source, String reason) {
      return new Sampling(source, reason, 0, 0, 0, 0, 0);
    }
  }

  /** How the latest search went. */
  public record SearchSummary(
      @Name("search") @Label("Root Search") Search outcome,
      @Name("searchTime") @Label("Root Search Time") @Timespan(Timespan.MILLISECONDS) long millis,
      @Name("searchedObjects") @Label("Objects Searched") long objects) {}

  /** Why an emission was made. */
  public enum Trigger {
    @Fallback
    REQUEST,
    PERIODIC,
    /** The agent's own check for growth. */
    WATCH,
    PRESSURE,
    EXIT,
    /** What was known, written without a new search. The holders are those of the last one. */
    CHECKPOINT
  }

  /** How the search for paths to GC roots ended. */
  public enum Search {
    OFF,
    COMPLETE,
    OUT_OF_TIME,
    OUT_OF_SPACE,
    /** It lacked some of its roots, or ended early for a reason that this release does not know. */
    @Fallback
    INCOMPLETE
  }

  /** Where heap samples come from. */
  public enum Source {
    /** Hooks in the application's bytecode, which are the only source of format version 1. */
    BYTECODE,
    /** The JVM's sampled allocation event. */
    JVM,
    @Fallback
    OTHER
  }
}
