package dev.linger.events;

import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/**
 * The JVM, the moment and the profiler's state. A limit that does not exist is {@code -1}.
 *
 * @param packages those of the user's own code, as in {@link OwnCode}
 * @param resumptions two entries for each pause of sampling: the milliseconds sampled before it,
 *     and the time at which it ended, in milliseconds since the epoch
 * @param warmup the time after the start whose growth is no leak, or {@code -1} to leave it to
 *     Linger
 */
public record Run(
    @Label("JVM Identity") String jvmId,
    @Label("Process Identifier") long pid,
    @Label("JVM") String jvm,
    @Label("Collectors") String collectors,
    @Label("JVM Started") @Timestamp long jvmStartedAt,
    @Label("Sampling Started") @Timestamp long startedAt,
    @Label("Elapsed") @Timespan(Timespan.MILLISECONDS) long elapsed,
    @Label("Trigger") Trigger trigger,
    @Label("Maximum Heap") @DataAmount long maxHeap,
    @Label("Maximum Metaspace") @DataAmount long maxMetaspace,
    @Label("Maximum Direct Memory") @DataAmount long maxDirectMemory,
    @Label("Container Memory Limit") @DataAmount long memoryLimit,
    @Label("Queue Capacity") int capacity,
    @Label("Smallest Visible Step") @DataAmount long resolution,
    @Label("Instrumented Classes") long instrumentedClasses,
    @Label("Classes Left Unchanged") long failedClasses,
    @Label("Quiet Switches") int quietSwitches,
    @Label("Root Search") Search search,
    @Label("Root Search Time") @Timespan(Timespan.MILLISECONDS) long searchTime,
    @Label("Objects Searched") long searchedObjects,
    @Label("Profiler Threads' CPU Time") @Timespan(Timespan.MILLISECONDS) long profilerCpuTime,
    @Label("Blind Spots") List<String> blindSpots,
    @Label("Source of Samples") Source source,
    @Label("Reason for the Source") String sourceReason,
    @Label("Own Packages") List<String> packages,
    @Label("Resumptions") List<Long> resumptions,
    @Label("Warm-up") @Timespan(Timespan.MILLISECONDS) long warmup) {

  /** Makes one with the components of format version 1. */
  public Run(
      String jvmId,
      long pid,
      String jvm,
      String collectors,
      long jvmStartedAt,
      long startedAt,
      long elapsed,
      Trigger trigger,
      long maxHeap,
      long maxMetaspace,
      long maxDirectMemory,
      long memoryLimit,
      int capacity,
      long resolution,
      long instrumentedClasses,
      long failedClasses,
      int quietSwitches,
      Search search,
      long searchTime,
      long searchedObjects,
      long profilerCpuTime,
      List<String> blindSpots) {
    this(
        jvmId,
        pid,
        jvm,
        collectors,
        jvmStartedAt,
        startedAt,
        elapsed,
        trigger,
        maxHeap,
        maxMetaspace,
        maxDirectMemory,
        memoryLimit,
        capacity,
        resolution,
        instrumentedClasses,
        failedClasses,
        quietSwitches,
        search,
        searchTime,
        searchedObjects,
        profilerCpuTime,
        blindSpots,
        Source.BYTECODE,
        "",
        List.of(),
        List.of(),
        Emission.UNKNOWN);
  }

  /** That of a heap dump, which says little about its JVM. */
  public static Run ofDump(
      String jvm, long time, long searchTime, long searchedObjects, List<String> packages) {
    long unknown = Emission.UNKNOWN;
    return new Run(
        "",
        unknown,
        jvm,
        "",
        unknown,
        time,
        0,
        Trigger.REQUEST,
        unknown,
        unknown,
        unknown,
        unknown,
        0,
        0,
        0,
        0,
        0,
        Search.COMPLETE,
        searchTime,
        searchedObjects,
        0,
        List.of(),
        Source.OTHER,
        "",
        packages,
        List.of(),
        unknown);
  }

  /** The same run with another end and another warm-up. */
  public Run between(long from, long until) {
    return new Run(
        jvmId,
        pid,
        jvm,
        collectors,
        jvmStartedAt,
        startedAt,
        until,
        until < elapsed ? Trigger.REQUEST : trigger,
        maxHeap,
        maxMetaspace,
        maxDirectMemory,
        memoryLimit,
        capacity,
        resolution,
        instrumentedClasses,
        failedClasses,
        quietSwitches,
        search,
        searchTime,
        searchedObjects,
        profilerCpuTime,
        blindSpots,
        source,
        sourceReason,
        packages,
        resumptions,
        from);
  }

  /** When this many milliseconds had been sampled, in milliseconds since the epoch. */
  public long epochMillis(long sampled) {
    long origin = startedAt;
    for (int i = 0; i + 1 < resumptions.size() && resumptions.get(i) <= sampled; i += 2) {
      origin = resumptions.get(i + 1) - resumptions.get(i);
    }
    return origin + sampled;
  }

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
