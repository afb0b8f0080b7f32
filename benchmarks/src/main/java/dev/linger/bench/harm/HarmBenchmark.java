package dev.linger.bench.harm;

import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.it.harm.Comparison;
import dev.linger.it.harm.HostileHost;
import dev.linger.it.harm.Watchdog;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * Runs hostile programs with and without Linger, and fails if one ends otherwise, takes more CPU
 * time or stalls for longer. Each round gives each program the next JDK.
 */
public final class HarmBenchmark {
  /** A busy machine can cause a stall, so both runs are repeated. A wrong ending never is. */
  private static final int TIMINGS = 3;

  private static final String ROW = "%-24s %-7s %13s %15s  %s%n";

  private final Costs costs = new Costs();

  private HarmBenchmark() {}

  public static void main(String[] args) throws IOException {
    CommandLine command = new CommandLine();
    OptionSpec<Integer> rounds = command.numbers("rounds", "How often to run each program", 1);
    OptionSpec<String> only = command.texts("only", "The programs whose names start with this", "");
    OptionSet options = command.parse(args);
    List<HostileHost> hosts =
        HostileHost.all().stream()
            .filter(host -> host.name().startsWith(options.valueOf(only)))
            .toList();
    if (hosts.isEmpty()) {
      throw CommandLine.refuse("no such program among " + HostileHost.all());
    }
    HarmBenchmark benchmark = new HarmBenchmark();
    int clean = 0;
    System.out.printf(ROW, "program", "", "CPU ms", "stall ms", "without and with Linger");
    for (int round = 0; round < options.valueOf(rounds); round++) {
      boolean harmless = true;
      for (int i = 0; i < hosts.size(); i++) {
        HostileHost host = hosts.get(i);
        List<Jdk> jdks = command.jdks(options).stream().filter(host::runsOn).toList();
        if (jdks.isEmpty() || !host.isInstalled()) {
          System.out.printf(
              ROW,
              host,
              "",
              "",
              "",
              "not run: it needs "
                  + (jdks.isEmpty() ? "JDK " + host.oldestJdk() : host.preload().orElseThrow()));
        } else {
          harmless &= benchmark.isHarmless(host, jdks.get((round + i) % jdks.size()));
        }
      }
      clean += harmless ? 1 : 0;
    }
    List<String> tooDear = benchmark.costs.tooDear();
    System.out.printf("%n%s%n", benchmark.costs.table());
    System.out.printf(
        "%d of %d rounds had no other ending and no long stall%n", clean, options.valueOf(rounds));
    System.out.println(
        "Too much CPU time: " + (tooDear.isEmpty() ? "none" : String.join(", ", tooDear)));
    System.exit(clean == options.valueOf(rounds) && tooDear.isEmpty() ? 0 : 1);
  }

  private boolean isHarmless(HostileHost host, Jdk jdk) throws IOException {
    for (int timing = 1; ; timing++) {
      // A machine's speed changes within minutes, so each run has a plain one right before it.
      Comparison runs = new Comparison(run(host, jdk, false), run(host, jdk, true));
      if (!runs.endsAlike()) {
        System.out.printf(ROW, host, jdk, "", "", "HARM: it ends otherwise");
        System.out.println(runs.plain() + "\n" + runs.watched());
        return false;
      }
      costs.add(host, runs);
      String verdict =
          !runs.stallsLonger() ? "" : timing == TIMINGS ? "HARM: stall" : "timed again";
      System.out.printf(
          ROW, host, jdk, both(runs, "cpuMillis"), both(runs, "stallMillis"), verdict);
      if (!runs.stallsLonger() || timing == TIMINGS) {
        return !runs.stallsLonger();
      }
    }
  }

  private static String both(Comparison runs, String figure) {
    return "%6d %6d".formatted(runs.plain().number(figure), runs.watched().number(figure));
  }

  private static Outcome run(HostileHost host, Jdk jdk, boolean watched) throws IOException {
    Path folder = Files.createTempDirectory(Folders.TARGET, "harm");
    Jvm jvm = host.jvm(jdk, folder);
    Outcome outcome = Watchdog.run(watched ? jvm.agent() : jvm);
    // After a failure, the folder may have the JVM's crash report.
    if (outcome.status() == 0) {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
    return outcome;
  }
}
