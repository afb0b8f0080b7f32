package dev.linger.bench.overhead;

import static dev.linger.bench.overhead.Table.format;

import dev.linger.programs.workloads.Operation;
import dev.linger.programs.workloads.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What the agent costs a JVM that has just started, beside JFR's profile settings. */
record ColdStart(Launcher launcher, int forks, Duration span) {
  private static final List<Column> COLUMNS =
      List.of(
          Column.PLAIN, Column.EMPTY, Column.LINGER, Column.BYTECODE, Column.ASYNC, Column.PROFILE);
  private static final int STARTS_PER_FORK = 3;

  private interface Measurement {
    double seconds(Column column) throws IOException;
  }

  /** Answers as soon as it runs. */
  static final class Empty {
    public static void main(String[] arguments) {
      Answers.serve(() -> Answers.answer());
    }
  }

  /** Ends in the ordinary way, so that a profiler writes its recording. */
  static final class Brief {
    public static void main(String[] arguments) {}
  }

  /**
   * Starts a small service and gives it a fixed amount of work, which leaves the CPU partly idle: a
   * program that ran flat out would use the same CPU time at any speed.
   */
  static final class Service {
    public static void main(String[] arguments) {
      Answers.serve(
          () -> {
            long millis = Long.parseLong(arguments[0]);
            List<Operation> operations = new ArrayList<>();
            for (Workload part : List.of(Workload.TOMCAT, Workload.JACKSON, Workload.H2)) {
              operations.addAll(part.start(List.of()));
            }
            for (long tick = 0; tick < millis; tick += 10) {
              for (Operation operation : operations) {
                operation.run();
              }
              long uptime = ManagementFactory.getRuntimeMXBean().getUptime();
              Thread.sleep(Math.max(0, tick + 10 - uptime));
            }
            Answers.answer();
            System.in.readAllBytes();
          });
    }
  }

  Table table() throws IOException {
    List<String> heads = new ArrayList<>(List.of(""));
    COLUMNS.forEach(column -> heads.add(column.label()));

    Table table = new Table("Start-up, and its ratio to JFR's", heads);
    table.add(line("Time until main", forks * STARTS_PER_FORK, this::untilMain));
    table.add(line("A program that ends at once", forks * STARTS_PER_FORK, this::untilExit));
    table.add(line("CPU time of the first " + span.toSeconds() + " s", forks, this::cpu));
    return table;
  }

  private static List<String> line(String name, int count, Measurement measurement)
      throws IOException {
    double[][] seconds = new double[COLUMNS.size()][count];
    for (int round = 0; round < count; round++) {
      for (int i = 0; i < COLUMNS.size(); i++) {
        seconds[i][round] = measurement.seconds(COLUMNS.get(i));
      }
    }
    List<String> cells = new ArrayList<>(List.of(name));
    double[] jfr = seconds[COLUMNS.indexOf(Column.PROFILE)];
    for (double[] column : seconds) {
      Spread ratios = Spread.of(IntStream.range(0, count).mapToDouble(i -> column[i] / jfr[i]));
      cells.add(format("%.2f s, %s", Spread.of(Arrays.stream(column)).median(), ratios.text(2)));
    }
    return cells;
  }

  private double untilMain(Column column) throws IOException {
    long start = System.nanoTime();
    try (Fork fork = launcher.start(column, Empty.class, List.of())) {
      fork.receive();
      return (System.nanoTime() - start) / 1e9;
    }
  }

  private double untilExit(Column column) throws IOException {
    long start = System.nanoTime();
    try (Fork fork = launcher.start(column, Brief.class, List.of())) {
      fork.awaitExit();
      return (System.nanoTime() - start) / 1e9;
    }
  }

  private double cpu(Column column) throws IOException {
    try (Fork fork = launcher.start(column, Service.class, List.of("" + span.toMillis()))) {
      fork.receive();
      double seconds = fork.cpuTime().toMillis() / 1e3;
      fork.finish();
      return seconds;
    }
  }
}
