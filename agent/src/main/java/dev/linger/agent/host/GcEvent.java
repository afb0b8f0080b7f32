package dev.linger.agent.host;

/**
 * One garbage collection, as the JVM reported it.
 *
 * @param end milliseconds since the JVM started
 */
public record GcEvent(
    long id, String collector, long end, long duration, long before, long after, long committed) {}
