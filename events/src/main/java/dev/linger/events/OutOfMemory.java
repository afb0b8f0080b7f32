package dev.linger.events;

import java.util.List;
import jdk.jfr.Label;
import jdk.jfr.Timespan;

/**
 * The latest {@link OutOfMemoryError} of a run.
 *
 * @param time when Linger heard of it
 * @param resource the JVM's words for what ran out, such as "Java heap space"
 * @param stack the allocation that failed, innermost frame first
 */
public record OutOfMemory(
    @Label("Time") @Timespan(Timespan.MILLISECONDS) long time,
    @Label("Resource") String resource,
    @Label("Stack") List<String> stack) {}
