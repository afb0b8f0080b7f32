package dev.linger.bench.overhead;

import dev.linger.it.harness.Cli;
import dev.linger.it.harness.ShopService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the agent costs a Spring Boot service with JPA: to start, once warm, while a leak is
 * investigated, and to attach.
 */
final class SpringCost {
  private static final int REQUESTS_PER_SECOND = 20;

  /** Two starts of the same JVM differ by a tenth, and take far less time than the rest. */
  private static final int STARTS_PER_FORK = 3;

  /** Enough for the JIT to compile the path of a request. */
  private static final int WARM_UP_REQUESTS = 6_000;

  /** Work that an attach leaves to background threads counts as its own. */
  private static final Duration AFTER_ATTACH = Duration.ofSeconds(5);

  private final Launcher launcher;
  private final List<Column> columns;
  private final Duration span;
  private final Map<String, Map<Column, List<Double>>> figures = new LinkedHashMap<>();

  /** The first column is the plain JVM. */
  SpringCost(Launcher launcher, List<Column> columns, Duration span) {
    this.launcher = launcher;
    this.columns = columns;
    this.span = span;
  }

  Table table(int forks) throws IOException {
    for (int fork = 0; fork < forks; fork++) {
      Map<Column, ShopService> shops = new EnumMap<>(Column.class);
      try {
        for (int i = 0; i < STARTS_PER_FORK; i++) {
          start(shops);
        }
        measure(shops);
      } finally {
        shops.values().forEach(ShopService::close);
      }
    }
    Table table = new Table("A Spring Boot service", line("", columns.stream().map(Column::label)));
    figures.forEach((name, row) -> table.add(line(name, columns.stream().map(c -> cell(row, c)))));
    return table;
  }

  /** Replaces the services with fresh ones. */
  private void start(Map<Column, ShopService> shops) throws IOException {
    shops.values().forEach(ShopService::close);
    shops.clear();
    double plainStart = 0;
    for (Column column : columns) {
      ShopService shop = launcher.startShop(column);
      shops.put(column, shop);
      double seconds = cpuSeconds(shop);
      plainStart = column == Column.PLAIN ? seconds : plainStart;
      note("CPU time to start, in seconds", column, seconds);
      note("The same, as a ratio", column, seconds / plainStart);
    }
  }

  private void measure(Map<Column, ShopService> shops) throws IOException {
    for (int i = 0; i < WARM_UP_REQUESTS; i++) {
      shops.values().forEach(ShopService::order);
    }
    load(shops, ShopService::order);
    measureLoad("Healthy", shops, ShopService::order);
    ShopService plain = Objects.requireNonNull(shops.get(Column.PLAIN));
    for (Map.Entry<Column, ShopService> shop : shops.entrySet()) {
      double added = residentMegabytes(shop.getValue()) - residentMegabytes(plain);
      note("Added resident size, in MB", shop.getKey(), added);
    }
    measureLoad("Once a leak has begun", shops, ShopService::orderFromNewCampaign);

    // The plain JVM is now warm and idle, as a service is that someone attaches to.
    double before = cpuSeconds(plain);
    Cli.run("attach", plain.process().pid(), "start").orFail();
    LockSupport.parkNanos(AFTER_ATTACH.toNanos());
    note("CPU time of an attach, in seconds", Column.LINGER, cpuSeconds(plain) - before);
  }

  /** The compilers' work differs by more between two JVMs than Linger's threads take. */
  private void measureLoad(
      String phase, Map<Column, ShopService> shops, Consumer<ShopService> request)
      throws IOException {
    List<ThreadTimes> all = new ArrayList<>();
    List<ThreadTimes> lingers = new ArrayList<>();
    for (ShopService shop : shops.values()) {
      all.add(ThreadTimes.of(shop.process().pid(), ""));
      lingers.add(ThreadTimes.of(shop.process().pid(), "Linger"));
    }
    double percent = 100.0 / (double) load(shops, request);
    int i = 0;
    for (Column column : shops.keySet()) {
      note(phase + ": % of a core", column, percent * (double) all.get(i).nanosSince());
      if (column.samplesWithLinger()) {
        note(phase + ": Linger's threads", column, percent * (double) lingers.get(i).nanosSince());
      }
      i++;
    }
  }

  /** Sends each service the same paced requests, and gives the nanoseconds that this took. */
  private long load(Map<Column, ShopService> shops, Consumer<ShopService> request) {
    long start = System.nanoTime();
    for (long sent = 1; sent <= span.toSeconds() * REQUESTS_PER_SECOND; sent++) {
      shops.values().forEach(request);
      LockSupport.parkNanos(start + sent * 1_000_000_000 / REQUESTS_PER_SECOND - System.nanoTime());
    }
    return System.nanoTime() - start;
  }

  private void note(String name, Column column, double figure) {
    figures
        .computeIfAbsent(name, row -> new EnumMap<>(Column.class))
        .computeIfAbsent(column, cell -> new ArrayList<>())
        .add(figure);
  }

  private static double cpuSeconds(ShopService shop) {
    ProcessHandle process = ProcessHandle.of(shop.process().pid()).orElseThrow();
    return (double) process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  private static double residentMegabytes(ShopService shop) throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/" + shop.process().pid() + "/status"))) {
      String line = lines.filter(each -> each.startsWith("VmRSS:")).findFirst().orElseThrow();
      return Double.parseDouble(line.replaceAll("\\D", "")) / 1024;
    }
  }

  private static String cell(Map<Column, List<Double>> row, Column column) {
    List<Double> forks = row.get(column);
    return forks == null ? "" : Spread.of(forks.stream().mapToDouble(figure -> figure)).text(2);
  }

  private static List<String> line(String name, Stream<String> cells) {
    return Stream.concat(Stream.of(name), cells).toList();
  }
}
