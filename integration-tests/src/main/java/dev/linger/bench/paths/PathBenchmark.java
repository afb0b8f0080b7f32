package dev.linger.bench.paths;

import dev.linger.bench.CommandLine;
import dev.linger.events.Emission;
import dev.linger.events.Sample;
import dev.linger.it.harness.Build;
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
import java.util.function.Function;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * Compares Linger's search for paths to GC roots with JFR's, on the same large heap.
 *
 * <p>Heap is what is live during a search: over an agent that never searches, and over a JVM
 * without one. Off-heap is the peak of NMT's "Other" over a JVM without an agent.
 */
public final class PathBenchmark {
  private static final String ROW = "%-7s%9s%13s%11s%11s%11s%11s%8s%13s%12s%10s%n";

  private PathBenchmark() {}

  public static void main(String[] args) throws IOException {
    CommandLine line = new CommandLine();
    OptionSpec<Integer> sizes = line.numbers("millions", "Live objects, in millions", 10, 100);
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
        "With path",
        "Stall",
        "JFR stall",
        "Ratio",
        "Search heap",
        "Agent heap",
        "Off-heap");
    for (Jdk jdk : jdks) {
      for (int millions : options.valuesOf(sizes)) {
        measure(jdk, millions, options.valueOf(cutoff), options.valuesOf(flags));
      }
    }
  }

  private static void measure(Jdk jdk, int millions, String cutoff, List<String> flags)
      throws IOException {
    Path folder = Files.createTempDirectory(Build.TARGET, "paths-");
    Function<String, Jvm> jvm =
        mode ->
            Jvm.of(jdk, LargeHeap.class)
                .flags("-Xmx" + (256 + 64L * millions) + "m", Gauges.NMT, Gauges.EXACT_HEAP)
                .flags(flags)
                .arguments(mode, millions * 1_000_000L, folder.resolve(mode + ".jfr"))
                .in(folder)
                .timeout(Duration.ofMinutes(20));
    Outcome plain = jvm.apply("plain").run().orFail();
    Outcome jfr = jvm.apply("jfr").run().orFail();
    Outcome searchOff = jvm.apply("linger").agent("cutoff=0", "gc=false").run().orFail();
    Outcome linger = jvm.apply("linger").agent("cutoff=" + cutoff, "gc=false").run().orFail();

    Emission emission = Emissions.lastIn(folder.resolve("linger.jfr"));
    // The collection before the dump left only what is reachable.
    List<Sample> samples = Emissions.madeAt(emission, "LargeHeap.fill");
    long withPath =
        samples.stream().filter(s -> s.path() != null && !s.path().steps().isEmpty()).count();
    long heap = linger.number("heapInSearch");
    System.out.printf(
        ROW,
        jdk,
        millions + " M",
        emission.run().search().name().toLowerCase(Locale.ROOT).replace('_', ' '),
        emission.run().searchTime() + " ms",
        "%.1f%%".formatted(100.0 * (double) withPath / samples.size()),
        "%.1f ms".formatted((double) linger.number("stallMicros") / 1e3),
        "%.0f ms".formatted((double) jfr.number("stallMicros") / 1e3),
        "%.3f"
            .formatted((double) linger.number("stallMicros") / (double) jfr.number("stallMicros")),
        heap == 0 ? "-" : megabytes(heap - searchOff.number("heapAfterDump")),
        heap == 0 ? "-" : megabytes(heap - plain.number("heap")),
        megabytes(linger.number("offHeapInSearch") - plain.number("offHeap")));
  }

  private static String megabytes(long bytes) {
    return "%.1f MB".formatted((double) bytes / (1 << 20));
  }
}
