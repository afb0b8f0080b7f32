package dev.linger.bench.paths;

import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.events.Emission;
import dev.linger.events.Holder;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.Gauges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * Compares Linger's search with JFR's search for paths and with a heap dump, on the same heap.
 *
 * <p>Linger starts when the heap is already full. The error is that of the worst of three holders,
 * against what releasing it frees. A stall is the longest that an application thread waited. Heap
 * is what is live in the middle of a search and not after it, and off-heap is the rise of NMT's
 * "Other" at its peak.
 */
public final class PathBenchmark {
  private static final String ROW = "%-7s%9s%13s%10s%8s%10s%11s%11s%9s%10s%n";

  private PathBenchmark() {}

  public static void main(String[] args) throws IOException {
    CommandLine line = new CommandLine();
    OptionSpec<Integer> sizes = line.numbers("millions", "Live objects, in millions", 1, 10, 100);
    OptionSpec<String> cutoff = line.texts("cutoff", "Linger's time budget", "10s");
    OptionSpec<String> flags = line.texts("flag", "A JVM flag, as in --flag=-XX:+UseZGC");
    OptionSet options = line.parse(args);
    List<Jdk> jdks = line.jdks(options);
    System.out.printf(
        ROW,
        "",
        "Objects",
        "Search",
        "Time",
        "Error",
        "Stall",
        "JFR stall",
        "Heap dump",
        "Heap",
        "Off-heap");
    for (Jdk jdk : jdks) {
      for (int millions : options.valuesOf(sizes)) {
        measure(jdk, millions, options.valueOf(cutoff), options.valuesOf(flags));
      }
    }
  }

  private static void measure(Jdk jdk, int millions, String cutoff, List<String> flags)
      throws IOException {
    Path folder = Files.createTempDirectory(Folders.TARGET, "paths-");
    String heap = (256 + 64L * millions) + "m";
    Outcome outcome =
        Jvm.of(jdk, LargeHeap.class)
            .agent("start=false", "cutoff=" + cutoff)
            .flags("-Xms" + heap, "-Xmx" + heap, Gauges.NMT, Gauges.EXACT_HEAP)
            .flags(flags)
            .arguments(millions * 1_000_000L, folder)
            .in(folder)
            .timeout(Duration.ofMinutes(20))
            .run()
            .orFail();
    Emission emission = Emissions.lastIn(folder.resolve("linger.jfr"));
    double error =
        LargeHeap.HOLDERS.stream()
            .mapToDouble(name -> Math.abs(bytesOf(name, emission) / outcome.number(name) - 1))
            .max()
            .orElseThrow();
    System.out.printf(
        ROW,
        jdk,
        millions + " M",
        emission.run().rootSearch().outcome().name().toLowerCase(Locale.ROOT).replace('_', ' '),
        emission.run().rootSearch().millis() + " ms",
        "%.1f%%".formatted(100 * error),
        millis(outcome.number("lingerStallMicros")),
        millis(outcome.number("jfrStallMicros")),
        millis(outcome.number("heapDumpStallMicros")),
        megabytes(outcome.number("heap")),
        megabytes(outcome.number("offHeap")));
  }

  private static double bytesOf(String field, Emission emission) {
    return emission.holders().stream()
        .filter(holder -> holder.name().equals(LargeHeap.class.getName() + "." + field))
        .mapToDouble(Holder::liveBytes)
        .sum();
  }

  private static String millis(long micros) {
    return (micros < 100_000 ? "%.1f ms" : "%.0f ms").formatted((double) micros / 1e3);
  }

  private static String megabytes(long bytes) {
    return bytes < 0 ? "-" : "%.1f MB".formatted((double) bytes / (1 << 20));
  }
}
