package dev.linger.agent.jmx;

/** One leak, with the names of the JSON report. What is not known is empty or {@code -1}. */
public record LeakData(
    String fingerprint,
    String category,
    String holder,
    String ownFrame,
    long liveBytes,
    long growthBytesPerSecond,
    long secondsUntilFull) {}
