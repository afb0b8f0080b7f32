package dev.linger.bench.malloc;

import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.bench.overhead.Spread;
import dev.linger.it.harness.AsyncProfilerLibrary;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * Prints the time per operation against a plain JVM. All JVMs of a row stay alive and take short
 * turns, so that a change in the machine's speed affects each alike. Each fork gives the median
 * over its turns. The second plain JVM shows the noise.
 */
public final class MallocBenchmark {
  private static final int TURN_MILLIS = 150;
  private static final List<String> COLUMNS =
      List.of("Plain again", "malloc=false", "Linger", "nativemem", "nativemem=512k");

  private MallocBenchmark() {}

  public static void main(String[] args) throws IOException {
    CommandLine line = new CommandLine();
    OptionSpec<Integer> turns = line.numbers("turns", "Measured turns of each JVM", 24);
    OptionSpec<Integer> warmUp = line.numbers("warm-up", "Turns before those", 10);
    OptionSpec<Integer> forks = line.numbers("forks", "Fresh JVMs for each cell", 3);
    OptionSet options = line.parse(args);
    System.out.printf("%-8s%-17s%10s", "", "", "Plain");
    COLUMNS.forEach(column -> System.out.printf("%25s", column));
    System.out.println();
    for (Jdk jdk : line.jdks(options)) {
      for (String work : List.of("SQLite", "malloc and free")) {
        List<double[]> results = new ArrayList<>();
        while (results.size() < options.valueOf(forks)) {
          Path folder = Files.createTempDirectory(Folders.TARGET, "malloc-");
          try {
            results.add(
                measure(jdk, work, folder, options.valueOf(warmUp), options.valueOf(turns)));
          } finally {
            // A recording of every call takes gigabytes.
            Folders.remove(folder);
          }
        }
        System.out.printf("%-8s%-17s%7.1f us", jdk, work, column(results, 0).median());
        for (int i = 1; i <= COLUMNS.size(); i++) {
          System.out.printf("%25s", column(results, i).text(2));
        }
        System.out.println();
      }
    }
    System.out.println("The last two columns are async-profiler's: with every call, and sampled.");
  }

  /** The plain JVM's microseconds per operation, and then each column's ratio to them. */
  private static double[] measure(Jdk jdk, String work, Path folder, int warmUp, int turns)
      throws IOException {
    String linger = "-javaagent:" + Build.AGENT_JAR;
    String async = "-agentpath:" + AsyncProfilerLibrary.in(folder) + "=start,";
    List<Child> jvms = new ArrayList<>();
    try {
      for (List<String> flags :
          List.of(
              List.<String>of(),
              List.<String>of(),
              List.of(linger + "=malloc=false"),
              List.of(linger),
              List.of(async + "nativemem,file=every.jfr"),
              List.of(async + "nativemem=512k,file=sampled.jfr"))) {
        jvms.add(
            Jvm.of(jdk, NativeWork.class)
                .flags("-Xmx256m")
                .flags(flags)
                .libraries("sqlite-jdbc")
                .arguments(work)
                .in(folder)
                .start());
      }
      double[][] figures = new double[jvms.size()][turns];
      for (int turn = -warmUp; turn < turns; turn++) {
        long[] nanos = new long[jvms.size()];
        for (int i = 0; i < nanos.length; i++) {
          int next = Math.floorMod(turn + i, nanos.length);
          jvms.get(next).send(String.valueOf(TURN_MILLIS));
          nanos[next] = Long.parseLong(jvms.get(next).await("nanos=").replaceAll("\\D", ""));
        }
        for (int i = 0; turn >= 0 && i < nanos.length; i++) {
          figures[i][turn] = (double) nanos[i] / (i == 0 ? 1000 : (double) nanos[0]);
        }
      }
      return Stream.of(figures)
          .mapToDouble(one -> Spread.of(Arrays.stream(one)).median())
          .toArray();
    } finally {
      jvms.forEach(Child::close);
    }
  }

  private static Spread column(List<double[]> forks, int index) {
    return Spread.of(forks.stream().mapToDouble(fork -> fork[index]));
  }
}
