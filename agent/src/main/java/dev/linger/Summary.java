package dev.linger;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The latest verdict of the profiler in this JVM, and what the profiler has cost.
 *
 * @param judgedAt empty before the first verdict and when stopped; the verdict is then inconclusive
 * @param leaks the largest first; empty unless the verdict is a leak
 * @param cpuTime what Linger's own threads have taken so far
 * @param searchTime how long the search behind this verdict ran beside the application
 */
public record Summary(
    Verdict verdict,
    Optional<Instant> judgedAt,
    List<Leak> leaks,
    Duration cpuTime,
    Duration searchTime) {

  /** As in a report. */
  public enum Verdict {
    LEAK,
    HEALTHY,
    INCONCLUSIVE
  }

  /**
   * One leak. The names are those of the JSON report.
   *
   * @param holder empty if no path to it was found
   * @param ownFrame empty if none of its stacks is known to pass through the user's code
   * @param untilFull counts from {@link Summary#judgedAt}; empty if no limit is known
   */
  public record Leak(
      String fingerprint,
      String category,
      String holder,
      String ownFrame,
      long liveBytes,
      long growthBytesPerSecond,
      Optional<Duration> untilFull) {}

  /** Reads the engine's answer, which has JDK types only. An empty one means that it is stopped. */
  static Summary of(Map<String, Object> answer) {
    List<Leak> leaks = new ArrayList<>();
    for (Object item : (List<?>) answer.getOrDefault("leaks", List.of())) {
      leaks.add(leak((Map<?, ?>) item));
    }
    return new Summary(
        Verdict.valueOf((String) answer.getOrDefault("verdict", Verdict.INCONCLUSIVE.name())),
        Optional.ofNullable((Instant) answer.get("judgedAt")),
        List.copyOf(leaks),
        Duration.ofMillis((Long) answer.getOrDefault("cpuMillis", 0L)),
        Duration.ofMillis((Long) answer.getOrDefault("searchMillis", 0L)));
  }

  private static Leak leak(Map<?, ?> leak) {
    long seconds = number(leak, "secondsUntilFull");
    return new Leak(
        String.valueOf(leak.get("fingerprint")),
        String.valueOf(leak.get("category")),
        String.valueOf(leak.get("holder")),
        String.valueOf(leak.get("ownFrame")),
        number(leak, "liveBytes"),
        number(leak, "growthBytesPerSecond"),
        seconds < 0 ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds)));
  }

  private static long number(Map<?, ?> leak, String name) {
    return (Long) Objects.requireNonNull(leak.get(name));
  }
}
