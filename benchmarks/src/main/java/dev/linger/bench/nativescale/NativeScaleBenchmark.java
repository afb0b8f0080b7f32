package dev.linger.bench.nativescale;

import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.events.Category;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.Gauges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * Prints the tracker's cost per live block at several sizes. It grows in proportion if the figures
 * stay level down the table. Times include the worker's merging.
 */
public final class NativeScaleBenchmark {
  private static final String ROW = "%-7s%11s%11s%11s%11s%11s%11s%10s%n";

  private NativeScaleBenchmark() {}

  public static void main(String[] args) throws IOException {
    CommandLine line = new CommandLine();
    OptionSpec<Integer> sizes =
        line.numbers("blocks", "Live blocks", 250_000, 500_000, 1_000_000, 2_000_000);
    OptionSpec<String> agent = line.texts("agent", "An agent option, as in --agent=native=summary");
    OptionSet options = line.parse(args);
    List<Jdk> jdks = line.jdks(options);
    System.out.printf(
        ROW, "", "Blocks", "Tracked", "Allocate", "No agent", "Free", "No agent", "Memory");
    for (Jdk jdk : jdks) {
      for (int blocks : options.valuesOf(sizes)) {
        measure(jdk, blocks, options.valuesOf(agent));
      }
    }
    System.out.println("Times and memory are per block.");
  }

  private static void measure(Jdk jdk, int blocks, List<String> agentOptions) throws IOException {
    Path folder = Files.createTempDirectory(Folders.TARGET, "native-scale-");
    Path recording = folder.resolve("blocks.jfr");
    Supplier<Jvm> jvm =
        () ->
            Jvm.of(jdk, ManyBlocks.class)
                .flags("-Xmx1g", Gauges.NMT, Gauges.EXACT_HEAP)
                .arguments(blocks)
                .in(folder);
    Outcome plain = jvm.get().run().orFail();
    Outcome linger =
        jvm.get().arguments(recording).agent(agentOptions.toArray(String[]::new)).run();
    if (linger.status() != 0) {
      System.out.printf("%-7s%,11d  failed:%n%s", jdk, blocks, linger.err().indent(4));
      return;
    }
    System.out.printf(
        ROW,
        jdk,
        "%,d".formatted(blocks),
        "%,d".formatted(Emissions.total(Emissions.lastIn(recording), Category.UNSAFE).count()),
        linger.number("allocateNanos") / blocks + " ns",
        plain.number("allocateNanos") / blocks + " ns",
        linger.number("freeNanos") / blocks + " ns",
        plain.number("freeNanos") / blocks + " ns",
        (linger.number("extraBytes") - plain.number("extraBytes")) / blocks + " B");
  }
}
