package dev.linger.events;

import java.util.List;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Timespan;
import jdk.jfr.Timestamp;

/** The JVM, the moment and the profiler's state. A limit that does not exist is {@code -1}. */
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
    @Label("Blind Spots") List<String> blindSpots) {

  /** Why an emission was made. */
  public enum Trigger {
    REQUEST,
    PERIODIC,
    /** The agent's own check for growth. */
    WATCH,
    PRESSURE,
    EXIT
  }

  /** How the search for paths to GC roots ended. */
  public enum Search {
    OFF,
    COMPLETE,
    OUT_OF_TIME,
    OUT_OF_SPACE
  }
}
