package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Timespan;

/**
 * What one search found in all.
 *
 * @param time the middle of the search, or its beginning if it is the latest
 * @param liveBytes the sum of all holders, also of those too small to list
 * @param estimatedBytes the part of that which was scaled up and not counted
 * @param heapUsed the JVM's own figure as the search began
 * @param collected whether a full collection came just before, so that this figure has no garbage
 * @param complete whether the search visited all that its roots lead to
 * @param exactRoots whether it had the JVM's list of local variables and JNI references
 * @param moved whether a collection moved so many objects meanwhile that some may have counted
 *     twice
 */
public record HeapTotal(
    @Label("Elapsed") @Timespan(Timespan.MILLISECONDS) long time,
    @Label("Live Bytes") @DataAmount long liveBytes,
    @Label("Objects") long objects,
    @Label("Estimated Bytes") @DataAmount long estimatedBytes,
    @Label("Heap Used") @DataAmount long heapUsed,
    @Label("After Full Collection") boolean collected,
    @Label("Complete") boolean complete,
    @Label("Exact Roots") boolean exactRoots,
    @Label("Objects Moved") boolean moved) {

  /** The same figures under another time. */
  public HeapTotal at(long other) {
    return new HeapTotal(
        other,
        liveBytes,
        objects,
        estimatedBytes,
        heapUsed,
        collected,
        complete,
        exactRoots,
        moved);
  }
}
