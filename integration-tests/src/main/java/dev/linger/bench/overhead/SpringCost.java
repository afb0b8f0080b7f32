package dev.linger.bench.overhead;

import static dev.linger.bench.overhead.Table.format;

import dev.linger.it.harness.Cli;
import dev.linger.it.harness.ShopService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the agent costs a Spring Boot service with JPA: to start, once warm, and to attach. */
record SpringCost(Launcher launcher, int forks, Duration span) {
  private static final List<Column> COLUMNS =
      List.of(Column.PLAIN, Column.EMPTY, Column.LINGER, Column.BYTECODE);
  private static final int REQUESTS_PER_SECOND = 20;

  /** Enough for the JIT to compile the path of a request. */
  private static final int WARM_UP_REQUESTS = 6_000;

  /** Work that an attach leaves to background threads counts as its own. */
  private static final Duration AFTER_ATTACH = Duration.ofSeconds(5);

  Table table() throws IOException {
    Table table = new Table("A Spring Boot service", line("", i -> COLUMNS.get(i).label()));
    table.add(start());
    List<ShopService> shops = new ArrayList<>();
    try {
      for (Column column : COLUMNS) {
        shops.add(launcher.startShop(column));
      }
      for (int i = 0; i < WARM_UP_REQUESTS; i++) {
        shops.forEach(ShopService::order);
      }
      load(shops);
      double[] before = shops.stream().mapToDouble(SpringCost::cpuSeconds).toArray();
      double seconds = load(shops);
      table.add(
          line(
              "Share of a core at " + REQUESTS_PER_SECOND + " requests a second",
              i -> format("%.1f%%", 100 * (cpuSeconds(shops.get(i)) - before[i]) / seconds)));
      List<Long> resident = new ArrayList<>();
      for (ShopService shop : shops) {
        resident.add(residentMegabytes(shop));
      }
      table.add(line("Resident size", i -> resident.get(i) + " MB"));
      // The two without Linger are now warm and idle, as a service is that someone attaches to.
      List<String> attach =
          List.of("-", "-", attach(shops.get(0), "jvm"), attach(shops.get(1), "bytecode"));
      table.add(line("CPU time of an attach", attach::get));
    } finally {
      shops.forEach(ShopService::close);
    }
    return table;
  }

  private List<String> start() throws IOException {
    double[][] seconds = new double[COLUMNS.size()][forks];
    for (int fork = 0; fork < forks; fork++) {
      for (int i = 0; i < COLUMNS.size(); i++) {
        try (ShopService shop = launcher.startShop(COLUMNS.get(i))) {
          seconds[i][fork] = cpuSeconds(shop);
        }
      }
    }
    return line(
        "CPU time to start",
        i ->
            format(
                "%.1f s (%.2f)",
                Row.median(Arrays.stream(seconds[i])),
                Row.median(
                    IntStream.range(0, forks)
                        .mapToDouble(fork -> seconds[i][fork] / seconds[0][fork]))));
  }

  /** Sends each service the same paced requests, and gives the seconds that this took. */
  private double load(List<ShopService> shops) {
    long start = System.nanoTime();
    for (long request = 1; request <= span.toSeconds() * REQUESTS_PER_SECOND; request++) {
      shops.forEach(ShopService::order);
      LockSupport.parkNanos(
          start + request * 1_000_000_000 / REQUESTS_PER_SECOND - System.nanoTime());
    }
    return (double) (System.nanoTime() - start) / 1e9;
  }

  private static String attach(ShopService shop, String sampler) {
    double before = cpuSeconds(shop);
    Cli.run("attach", shop.process().pid(), "start", "sampler=" + sampler).orFail();
    LockSupport.parkNanos(AFTER_ATTACH.toNanos());
    return format("%.1f s", cpuSeconds(shop) - before);
  }

  private static double cpuSeconds(ShopService shop) {
    ProcessHandle process = ProcessHandle.of(shop.process().pid()).orElseThrow();
    return (double) process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  private static long residentMegabytes(ShopService shop) throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/" + shop.process().pid() + "/status"))) {
      String line = lines.filter(each -> each.startsWith("VmRSS:")).findFirst().orElseThrow();
      return Long.parseLong(line.replaceAll("\\D", "")) / 1024;
    }
  }

  private static List<String> line(String name, IntFunction<String> cell) {
    return Stream.concat(Stream.of(name), IntStream.range(0, COLUMNS.size()).mapToObj(cell))
        .toList();
  }
}
