package dev.linger.events;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Percentage;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * One sampled object, class loader or native block.
 *
 * @param weight the bytes that it stands for; any subset's weights sum to an unbiased estimate
 * @param residentShare the part of its bytes that takes memory of its own: below 1 for address
 *     space that is not resident, and for a pool whose buffers are counted by themselves
 * @param goneAt when it is estimated to have died, or {@code -1}
 * @param length an array's elements or a loader's classes, else {@code -1}
 * @param partial whether its hook point was switched off for a time, so that it may have missed
 *     some
 * @param otherPath a second way to reach it, which shows that two holders share their objects
 * @param bias the most by which the source may be wrong about such weights, as a share of them
 */
public record Sample(
    @Label("Site") Site site,
    @Label("Size") @DataAmount long size,
    @Label("Weight") @DataAmount long weight,
    @Label("Resident Share") @Percentage double residentShare,
    @Label("Allocated After") @Timespan(Timespan.MILLISECONDS) long bornAt,
    @Label("Died After") @Timespan(Timespan.MILLISECONDS) long goneAt,
    @Label("Allocating Thread") String thread,
    @Label("Allocating Thread Identifier") long threadId,
    @Label("Heap Used at Last Collection") @DataAmount long heapUsed,
    @Label("Collections Survived") long collections,
    @Label("Length") int length,
    @Label("Partly Sampled") boolean partial,
    @Label("Liveness") Liveness liveness,
    @Label("Path") @Nullable RootPath path,
    @Label("Other Path") @Nullable RootPath otherPath,
    @Label("Largest Bias") @Percentage double bias) {

  /** What is known about whether a sample is still alive. */
  public enum Liveness {
    /** Reached from a root, left by a whole-heap collection, or native and never freed. */
    PROVEN,
    /** Survived a collection that may not have looked at it. */
    @Fallback
    UNPROVEN,
    /** No collection has seen it yet. */
    FRESH,
    /** Not collected yet, but a complete search did not reach it. */
    UNREACHED,
    DEAD
  }

  /** Whether it counts as live memory. */
  public boolean isLive() {
    return liveness == Liveness.PROVEN || liveness == Liveness.UNPROVEN;
  }

  /** Its share of an estimate's sampling variance; zero if it was certain to be sampled. */
  public double variance() {
    return (double) weight * Math.max(0, weight - size);
  }
}
