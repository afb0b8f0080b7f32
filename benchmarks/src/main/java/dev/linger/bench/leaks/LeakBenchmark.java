package dev.linger.bench.leaks;

import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.it.catalog.Case;
import dev.linger.it.catalog.Catalog;
import dev.linger.it.catalog.Trial;
import dev.linger.it.harness.Jdk;
import dev.linger.programs.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** Prints hits and false alarms over the catalog. The recordings of wrong answers are kept. */
public final class LeakBenchmark {
  private final Path folder;
  private final List<String> flags;
  private final List<String> agentOptions;
  private final Queue<Trial> trials = new ConcurrentLinkedQueue<>();
  private final AtomicInteger crashes = new AtomicInteger();

  private LeakBenchmark(Path folder, List<String> flags, List<String> agentOptions) {
    this.folder = folder;
    this.flags = flags;
    this.agentOptions = agentOptions;
  }

  public static void main(String[] args) throws Exception {
    CommandLine line = new CommandLine();
    OptionSpec<Integer> runs = line.numbers("runs", "Runs of each case on each JDK", 1);
    OptionSpec<Integer> parallel = line.numbers("parallel", "Programs at a time", 2);
    OptionSpec<String> filter = line.texts("filter", "Regular expression in a case's name", "");
    OptionSpec<String> flags = line.texts("flag", "A JVM flag, as in --flag=-XX:+UseZGC");
    OptionSpec<String> agent = line.texts("agent", "An agent option, as in --agent=gc=false");
    OptionSet options = line.parse(args);
    List<Jdk> jdks = line.jdks(options);
    Pattern names = Pattern.compile(options.valueOf(filter), Pattern.CASE_INSENSITIVE);
    List<Case> cases = Catalog.all().stream().filter(c -> names.matcher(c.name()).find()).toList();
    if (cases.isEmpty()) {
      throw CommandLine.refuse("no case matches " + names + "; the cases are " + Catalog.all());
    }

    LeakBenchmark benchmark =
        new LeakBenchmark(
            Files.createTempDirectory(Folders.TARGET, "leaks-"),
            options.valuesOf(flags),
            options.valuesOf(agent));
    benchmark.runAll(cases, jdks, options.valueOf(runs), options.valueOf(parallel));
    benchmark.printTable(cases, jdks, options.valueOf(runs));
    benchmark.printTotals();
  }

  private void runAll(List<Case> cases, List<Jdk> jdks, int runs, int parallel)
      throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(parallel, Workload::daemon);
    List<Future<?>> pending = new ArrayList<>();
    for (int run = 1; run <= runs; run++) {
      for (Case subject : cases) {
        for (Jdk jdk : jdks.stream().filter(subject::runsOn).toList()) {
          Path recording = folder.resolve("%s-%d-%d.jfr".formatted(subject, jdk.feature(), run));
          pending.add(pool.submit(() -> runOne(subject, jdk, recording)));
        }
      }
    }
    System.err.println(pending.size() + " runs, " + parallel + " at a time");
    for (Future<?> run : pending) {
      run.get();
    }
  }

  private void runOne(Case subject, Jdk jdk, Path recording) {
    try {
      Trial trial = Trial.run(subject, jdk, recording, flags, agentOptions);
      trials.add(trial);
      if (trial.isRight()) {
        Files.delete(recording);
      } else {
        System.err.println(trial);
      }
    } catch (AssertionError | IOException e) {
      crashes.incrementAndGet();
      System.err.println(subject + " on " + jdk + " failed: " + e.getMessage());
    }
  }

  private void printTable(List<Case> cases, List<Jdk> jdks, int runs) {
    System.out.printf("%n%-38s%-9s", "Right answers", "Truth");
    jdks.forEach(jdk -> System.out.printf("%9s", jdk));
    for (Case subject : cases) {
      System.out.printf("%n%-38s%-9s", subject, subject.leaks().isEmpty() ? "healthy" : "leak");
      for (Jdk jdk : jdks) {
        long right = count(t -> t.subject().equals(subject) && t.jdk().equals(jdk) && t.isRight());
        System.out.printf("%9s", subject.runsOn(jdk) ? right + "/" + runs : "-");
      }
    }
    System.out.printf("%n%n");
  }

  private void printTotals() {
    Predicate<Trial> healthy = trial -> trial.subject().leaks().isEmpty();
    Predicate<Trial> leaking = healthy.negate();
    System.out.printf(
        "Leaking runs: %d. Called a leak: %d. Hits, with stack, holder, size and rate right: %d.%n",
        count(leaking), count(leaking.and(Trial::saysLeak)), count(leaking.and(Trial::isRight)));
    System.out.printf(
        "Healthy runs: %d. False alarms: %d. Inconclusive: %d.%n",
        count(healthy),
        count(healthy.and(Trial::saysLeak)),
        count(healthy.and(trial -> !trial.isRight() && !trial.saysLeak())));
    System.out.printf("Runs that failed or left no report: %d.%n", crashes.get());
  }

  private long count(Predicate<Trial> which) {
    return trials.stream().filter(which).count();
  }
}
