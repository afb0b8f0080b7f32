package dev.linger.micrometer;

import dev.linger.LeakProfiler;
import dev.linger.Summary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Publishes {@link LeakProfiler#summary}. Only the five largest leaks have meters, and those are
 * removed when the leak goes. One daemon thread keeps them up to date until this is closed.
 */
public final class LingerMetrics implements MeterBinder, AutoCloseable {
  static final int MOST_LEAKS = 5;

  private static final Duration REFRESH = Duration.ofSeconds(2);
  private static final int LONGEST_TAG = 200;

  private final Supplier<Summary> source;
  private final BooleanSupplier running;
  private final Clock clock;
  private final List<LeakGauge> leakGauges = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(LingerMetrics::daemon);
  private volatile Summary latest;
  private volatile double cpuSeconds;

  /** One figure of each leak. A leak whose figure is not a number gets no meter. */
  private record LeakGauge(MultiGauge rows, ToDoubleFunction<Summary.Leak> figure) {}

  public LingerMetrics() {
    this(LeakProfiler::summary, LeakProfiler::isRunning, Clock.systemUTC());
  }

  LingerMetrics(Supplier<Summary> source, BooleanSupplier running, Clock clock) {
    this.source = source;
    this.running = running;
    this.clock = clock;
    this.latest = source.get();
  }

  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    bindVerdict(registry);
    bindCost(registry);
    boolean first = leakGauges.isEmpty();
    bindLeaks(registry, "size", "bytes", "The live bytes of a leak", Summary.Leak::liveBytes);
    bindLeaks(
        registry,
        "growth",
        "bytes.per.second",
        "How fast a leak grows",
        Summary.Leak::growthBytesPerSecond);
    bindLeaks(
        registry,
        "until.full",
        "seconds",
        "The time until a leak reaches its limit",
        this::secondsLeft);
    refresh();
    if (first) {
      var unused =
          timer.scheduleWithFixedDelay(
              this::refresh, REFRESH.toMillis(), REFRESH.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void bindVerdict(MeterRegistry registry) {
    Gauge.builder("linger.running", () -> running.getAsBoolean() ? 1 : 0)
        .description("1 while Linger samples")
        .register(registry);
    for (Summary.Verdict verdict : Summary.Verdict.values()) {
      Gauge.builder("linger.verdict", () -> latest.verdict() == verdict ? 1 : 0)
          .tag("verdict", verdict.name().toLowerCase(Locale.ROOT))
          .description("1 for the latest verdict, and 0 for the other two")
          .register(registry);
    }
    Gauge.builder("linger.verdict.age", () -> age().map(LingerMetrics::seconds).orElse(Double.NaN))
        .baseUnit("seconds")
        .description("The time since the latest verdict")
        .register(registry);
  }

  private void bindCost(MeterRegistry registry) {
    FunctionCounter.builder("linger.cpu", this, metrics -> metrics.cpuSeconds)
        .baseUnit("seconds")
        .description("The CPU time of Linger's own threads")
        .register(registry);
    Gauge.builder("linger.search", () -> seconds(latest.searchTime()))
        .baseUnit("seconds")
        .description("How long the latest search of the heap ran beside the application")
        .register(registry);
  }

  private void bindLeaks(
      MeterRegistry registry,
      String name,
      String unit,
      String description,
      ToDoubleFunction<Summary.Leak> figure) {
    MultiGauge rows =
        MultiGauge.builder("linger.leak." + name)
            .baseUnit(unit)
            .description(description)
            .register(registry);
    leakGauges.add(new LeakGauge(rows, figure));
  }

  synchronized void refresh() {
    latest = source.get();
    // A counter may not fall, and the summary leaves out threads that have ended.
    cpuSeconds = Math.max(cpuSeconds, seconds(latest.cpuTime()));
    List<Summary.Leak> leaks = latest.leaks();
    for (LeakGauge gauge : leakGauges) {
      List<MultiGauge.Row<?>> rows = new ArrayList<>();
      for (Summary.Leak leak : leaks.subList(0, Math.min(MOST_LEAKS, leaks.size()))) {
        if (!Double.isNaN(gauge.figure.applyAsDouble(leak))) {
          // A row reads the latest figure, so that it need not be replaced during a scrape.
          rows.add(MultiGauge.Row.of(tags(leak), () -> figureOf(leak.fingerprint(), gauge)));
        }
      }
      gauge.rows.register(rows);
    }
  }

  private double figureOf(String fingerprint, LeakGauge gauge) {
    for (Summary.Leak leak : latest.leaks()) {
      if (leak.fingerprint().equals(fingerprint)) {
        return gauge.figure.applyAsDouble(leak);
      }
    }
    return Double.NaN;
  }

  private static Tags tags(Summary.Leak leak) {
    String holder = leak.holder().isEmpty() ? "unknown" : leak.holder();
    return Tags.of(
        "fingerprint",
        leak.fingerprint(),
        "category",
        leak.category(),
        "holder",
        holder.substring(Math.max(0, holder.length() - LONGEST_TAG)));
  }

  private double secondsLeft(Summary.Leak leak) {
    return leak.untilFull()
        .map(left -> Math.max(0, seconds(left.minus(age().orElse(Duration.ZERO)))))
        .orElse(Double.NaN);
  }

  private Optional<Duration> age() {
    return latest.judgedAt().map(time -> Duration.between(time, clock.instant()));
  }

  private static double seconds(Duration duration) {
    return (double) duration.toMillis() / 1000;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "linger-metrics");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
