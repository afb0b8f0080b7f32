package dev.linger.bench.overhead;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.programs.workloads.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints what the agent costs beside its peers. Runs on Linux. */
@Command(
    name = "overhead",
    description = "Prints what Linger costs, as ratios to a plain JVM in the same run.",
    showDefaultValues = true,
    sortOptions = false)
public final class OverheadBenchmark implements Callable<Integer> {
  private enum Part {
    STEADY,
    STARTUP,
    HEAP,
    SPRING
  }

  @Option(names = "--jdk", description = "The feature version of the JDK to measure.")
  private int feature = Jdk.current().feature();

  @Option(
      names = "--parts",
      split = ",",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all, or STEADY with --workloads.")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--workloads", split = ",", description = "Of ${COMPLETION-CANDIDATES}.")
  private List<Workload> workloads = new ArrayList<>();

  @Option(
      names = "--columns",
      split = ",",
      description = "What to compare with two plain JVMs, of ${COMPLETION-CANDIDATES}.")
  private List<Column> columns =
      List.of(Column.EMPTY, Column.LINGER, Column.DUMPED, Column.JFR, Column.ASYNC);

  @Option(names = "--forks", description = "Fresh JVMs for each cell.")
  private int forks = 3;

  @Option(names = "--most-forks", description = "When to give up on a noisy workload.")
  private int mostForks = 9;

  @Option(names = "--warmup", description = "The least seconds of warm-up.")
  private int warmup = 25;

  @Option(names = "--warmup-limit", description = "Seconds after which a busy JIT is not awaited.")
  private int warmupLimit = 45;

  @Option(names = "--slices", description = "Turns of 100 ms for each JVM.")
  private int slices = 10;

  @Option(names = "--cold-seconds", description = "How long the cold program runs.")
  private int coldSeconds = 10;

  @Option(names = "--heap-seconds", description = "When the agent's heap is last measured.")
  private int heapSeconds = 30;

  @Option(names = "--service-seconds", description = "How long each phase of Spring's load lasts.")
  private int serviceSeconds = 60;

  @Option(names = "--agent-options", description = "As after -javaagent:linger-agent.jar=")
  private String agentOptions = "";

  @Option(names = "--jvm-flag", description = "A flag for every measured JVM. May be repeated.")
  private List<String> flags = new ArrayList<>();

  @Option(names = "--sources", split = ",", description = "The files that javac compiles.")
  private List<Path> sources =
      List.of(Build.ROOT.resolve("events/src/main/java/dev/linger/events/verdict/Assessor.java"));

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

  public static void main(String[] arguments) {
    CommandLine command =
        new CommandLine(new OverheadBenchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((failure, given) -> refuse(failure))
            .setExecutionExceptionHandler(
                (failure, line, parsed) -> {
                  if (failure instanceof IOException) {
                    return refuse(failure);
                  }
                  throw failure;
                });
    System.exit(command.execute(arguments));
  }

  private static int refuse(Exception failure) {
    System.err.println("overhead: " + failure.getMessage());
    return CommandLine.ExitCode.USAGE;
  }

  @Override
  public Integer call() throws IOException {
    checkOptions();
    Jdk jdk =
        Jdk.all().stream()
            .filter(found -> found.feature() == feature)
            .findFirst()
            .orElseThrow(() -> new IOException("no JDK " + feature + "; add it to LINGER_JDKS"));
    if (parts.isEmpty()) {
      parts = workloads.isEmpty() ? List.of(Part.values()) : List.of(Part.STEADY);
    }
    System.out.printf(
        "## %s, %d cores, %d forks%n%n", jdk, Runtime.getRuntime().availableProcessors(), forks);
    try (Launcher launcher = new Launcher(jdk, agentOptions, flags)) {
      for (Part part : parts) {
        List<Table> tables =
            switch (part) {
              case STEADY -> steadyState(launcher);
              case STARTUP ->
                  List.of(new ColdStart(launcher, forks, Duration.ofSeconds(coldSeconds)).table());
              case SPRING ->
                  List.of(
                      new SpringCost(
                              launcher,
                              allColumns().filter(c -> c != Column.DUMPED).toList(),
                              Duration.ofSeconds(serviceSeconds))
                          .table(forks));
              case HEAP ->
                  List.of(new Footprint(launcher, Duration.ofSeconds(heapSeconds)).table());
            };
        tables.forEach(System.out::println);
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private void checkOptions() throws IOException {
    if (forks < 1 || slices < 1) {
      throw new IOException("--forks and --slices must be at least 1");
    }
    for (Path file : sources) {
      if (!Files.isRegularFile(file)) {
        throw new IOException("there is no file " + file);
      }
    }
  }

  private Stream<Column> allColumns() {
    return Stream.concat(Stream.of(Column.PLAIN, Column.NOISE), columns.stream()).distinct();
  }

  private List<Table> steadyState(Launcher launcher) throws IOException {
    Turns turns =
        new Turns(
            launcher,
            allColumns().toList(),
            sources,
            Duration.ofSeconds(warmup),
            Duration.ofSeconds(warmupLimit),
            slices);
    Random order = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (Workload workload : workloads.isEmpty() ? List.of(Workload.values()) : workloads) {
      List<List<Map<Column, Slice>>> results = new ArrayList<>();
      while (results.size() < forks
          || (results.size() < mostForks && new Row(workload, results).isNoisy())) {
        System.err.printf("%s, fork %d%n", workload.label(), results.size() + 1);
        results.add(turns.run(workload, order));
      }
      rows.add(new Row(workload, results));
    }
    return new SteadyState(rows, allColumns().skip(1).toList()).tables();
  }
}
