package dev.linger.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.Summary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LingerMetricsTest {
  private static final Instant JUDGED = Instant.parse("2026-01-05T09:41:00Z");

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final AtomicReference<Summary> summary = new AtomicReference<>(summary(List.of()));
  private final LingerMetrics metrics =
      new LingerMetrics(
          summary::get, () -> true, Clock.fixed(JUDGED.plusSeconds(20), ZoneOffset.UTC));

  private static Summary summary(List<Summary.Leak> leaks) {
    return new Summary(
        leaks.isEmpty() ? Summary.Verdict.HEALTHY : Summary.Verdict.LEAK,
        Optional.of(JUDGED),
        leaks,
        Duration.ofMillis(1500),
        Duration.ofMillis(250));
  }

  private static Summary.Leak leak(int id, long bytes) {
    return new Summary.Leak(
        "f" + id,
        "heap",
        "com.shop.Sessions.OPEN",
        "",
        bytes,
        7,
        Optional.of(Duration.ofSeconds(84)));
  }

  private void show(List<Summary.Leak> leaks) {
    summary.set(summary(leaks));
    metrics.refresh();
  }

  private double gauge(String name, String... tags) {
    return registry.get(name).tags(tags).gauge().value();
  }

  @AfterEach
  void close() {
    metrics.close();
  }

  @Test
  void theMetersFollowALeakFromItsStartToItsEnd() {
    metrics.bindTo(registry);
    assertThat(gauge("linger.verdict", "verdict", "healthy")).isEqualTo(1);

    show(List.of(leak(1, 100)));
    show(List.of(leak(1, 200)));
    assertThat(gauge("linger.verdict", "verdict", "healthy")).isZero();
    assertThat(gauge("linger.verdict", "verdict", "leak")).isEqualTo(1);
    assertThat(gauge("linger.leak.size", "holder", "com.shop.Sessions.OPEN")).isEqualTo(200);
    assertThat(gauge("linger.leak.growth")).isEqualTo(7);
    assertThat(gauge("linger.leak.until.full")).isEqualTo(64);
    assertThat(gauge("linger.verdict.age")).isEqualTo(20);
    assertThat(registry.get("linger.cpu").functionCounter().count()).isEqualTo(1.5);

    show(List.of());
    assertThat(registry.find("linger.leak.size").gauges()).isEmpty();
  }

  @Test
  void theMetersStayFewHoweverManyLeaksComeAndGo() {
    metrics.bindTo(registry);
    for (int first = 0; first < 100; first += 10) {
      show(IntStream.range(first, first + 10).mapToObj(id -> leak(id, 100)).toList());
    }

    assertThat(registry.find("linger.leak.size").gauges()).hasSize(LingerMetrics.MOST_LEAKS);
  }

  @Test
  void withoutTheAgentNothingIsCalledHealthy() {
    try (LingerMetrics bare = new LingerMetrics()) {
      bare.bindTo(registry);

      assertThat(gauge("linger.running")).isZero();
      assertThat(gauge("linger.verdict", "verdict", "inconclusive")).isEqualTo(1);
      assertThat(gauge("linger.verdict.age")).isNaN();
    }
  }
}
