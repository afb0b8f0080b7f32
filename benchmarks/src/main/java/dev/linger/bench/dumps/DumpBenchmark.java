package dev.linger.bench.dumps;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.bench.CommandLine;
import dev.linger.bench.Folders;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import dev.linger.it.harness.ShopService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/**
 * Times {@code linger heap FILE} with {@code -Xmx256m}, beside two libraries that get 12 GB.
 *
 * <p>Times are those of whole processes, with the dump in the page cache. The tables are the
 * anonymous memory of Linger's scratch mappings at its peak, in a run of its own. A library is
 * stopped once it has taken several times as long as Linger, and its index is the part of its time
 * before it can follow a reference.
 */
public final class DumpBenchmark {
  private static final Path LIBRARIES = Folders.TARGET.resolve("lib/*");
  private static final String ROW = "%-8s%9s%10s%9s%8s%8s%8s%24s%24s%n";
  private static final Duration LONGEST = Duration.ofMinutes(20);
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

  /** What one meter of the shop takes in a dump, and the shop without any. */
  private static final int BYTES_PER_METER = 1_050;

  private static final long EMPTY_SHOP = 80 << 20;

  private enum Shape {
    SMALL(SmallObjects.Order.class.getName()),
    SERVER("io.micrometer.core.instrument.Meter$Id");

    final String leaked;

    Shape(String leaked) {
      this.leaked = leaked;
    }

    Jvm filling(Jdk jdk, long bytes) {
      return this == SMALL
          ? Jvm.of(jdk, SmallObjects.class).arguments(bytes / SmallObjects.BYTES_PER_ENTRY)
          : ShopService.jvm(jdk, "OldShop")
              .arguments(Math.max(0, bytes - EMPTY_SHOP) / BYTES_PER_METER);
    }
  }

  private final Jdk jdk;
  private final Path folder;
  private final int patience;

  private DumpBenchmark(Jdk jdk, Path folder, int patience) {
    this.jdk = jdk;
    this.folder = folder;
    this.patience = patience;
  }

  public static void main(String[] args) throws IOException {
    CommandLine line = CommandLine.forOneJdk();
    OptionSpec<Integer> sizes = line.numbers("megabytes", "The sizes of the dumps", 512, 5120);
    OptionSpec<Integer> patience =
        line.numbers("patience", "Multiples of Linger's time after which a library is stopped", 4);
    OptionSpec<String> dir =
        line.texts(
            "dir",
            "Where dumps are kept for the next run",
            Folders.TARGET.resolve("dumps").toString());
    OptionSet options = line.parse(args);
    DumpBenchmark benchmark =
        new DumpBenchmark(
            line.jdks(options).get(0),
            Files.createDirectories(Path.of(options.valueOf(dir))),
            options.valueOf(patience));
    System.out.printf(
        ROW,
        "",
        "Dump",
        "Objects",
        "Linger",
        "Per GB",
        "Growth",
        "Tables",
        "Shark (index)",
        "VisualVM (index)");
    for (Shape shape : Shape.values()) {
      double earlier = Double.NaN;
      for (int megabytes : options.valuesOf(sizes)) {
        earlier = benchmark.measure(shape, benchmark.dump(shape, megabytes), earlier);
      }
    }
  }

  private Path dump(Shape shape, int megabytes) {
    Path dump =
        folder.resolve(
            shape.name().toLowerCase(Locale.ROOT)
                + "-"
                + megabytes
                + "-"
                + jdk.feature()
                + ".hprof");
    if (!Files.exists(dump)) {
      String heap = (512 + 2L * megabytes) + "m";
      try (Child child =
          shape
              .filling(jdk, (long) megabytes << 20)
              .flags("-Xms" + heap, "-Xmx" + heap)
              .timeout(LONGEST)
              .start()) {
        child.await("ready");
        jdk.run("jcmd", child.pid(), "GC.heap_dump", dump.toAbsolutePath()).orFail();
      }
    }
    return dump.toAbsolutePath();
  }

  /** Gives Linger's seconds for each object, and takes those for the dump before. */
  private double measure(Shape shape, Path dump, double earlier) throws IOException {
    long tables = peakOfTables(dump);
    long start = System.nanoTime();
    JsonNode answer;
    try (Child linger = linger(dump)) {
      answer = Report.parse(linger.finish().orFail().out()).json();
    }
    Duration taken = Duration.ofNanos(System.nanoTime() - start);
    if (!answer.at("/heap/complete").asBoolean()) {
      throw new IllegalStateException("the search of " + dump + " was not complete");
    }
    double seconds = (double) taken.toMillis() / 1e3;
    double gigabytes = (double) Files.size(dump) / (1 << 30);
    double objects = answer.at("/dump/objects").asDouble();
    Duration allowed = Collections.max(List.of(LEAST_PATIENCE, taken.multipliedBy(patience)));
    System.out.printf(
        ROW,
        shape.name().toLowerCase(Locale.ROOT),
        "%.2f GB".formatted(gigabytes),
        "%.1f M".formatted(objects / 1e6),
        "%.1f s".formatted(seconds),
        "%.1f s".formatted(seconds / gigabytes),
        Double.isNaN(earlier) ? "" : "%.1f".formatted(10 * seconds / objects / earlier),
        "%.0f%%".formatted(100.0 * (double) tables / (double) Files.size(dump)),
        library(
            Jvm.of(jdk, SharkReader.class).classPath(LIBRARIES).arguments(dump, shape.leaked),
            allowed),
        library(Jvm.of(jdk, VisualVmReader.class).classPath(LIBRARIES).arguments(dump), allowed));
    Path index = Path.of(dump + ".hwcache");
    if (Files.exists(index)) {
      Folders.remove(index);
    }
    return seconds / objects;
  }

  private Child linger(Path dump) {
    return Child.start(
        new ProcessBuilder(
            jdk.tool("java").toString(),
            "-Xmx256m",
            "-jar",
            Build.CLI_JAR.toString(),
            "heap",
            dump.toString(),
            "-f",
            "json"),
        LONGEST);
  }

  private long peakOfTables(Path dump) {
    long peak = 0;
    try (Child linger = linger(dump)) {
      while (!linger.endsWithin(Duration.ofMillis(200))) {
        peak = Math.max(peak, tables(linger.pid()));
      }
      linger.finish().orFail();
    }
    return peak;
  }

  private static long tables(long pid) {
    long bytes = 0;
    boolean scratch = false;
    try {
      for (String line : Files.readAllLines(Path.of("/proc/" + pid + "/smaps"))) {
        if (line.matches("\\p{XDigit}+-.*")) {
          scratch = line.matches(".*/linger\\d+\\.tmp \\(deleted\\)");
        } else if (scratch && line.startsWith("Anonymous:")) {
          bytes += 1024 * Long.parseLong(line.replaceAll("\\D", ""));
        }
      }
    } catch (IOException e) {
      // It has just ended.
    }
    return bytes;
  }

  private String library(Jvm jvm, Duration allowed) throws IOException {
    Path scratch = Files.createTempDirectory(folder, "scratch");
    long start = System.nanoTime();
    try (Child child = jvm.flags("-Xmx12g", "-Djava.io.tmpdir=" + scratch).start()) {
      boolean ended = child.endsWithin(allowed);
      double seconds = (double) (System.nanoTime() - start) / 1e9;
      Outcome outcome = ended ? child.finish() : child.kill();
      String index =
          outcome.out().contains("indexMillis=")
              ? " (%.1f s)".formatted((double) outcome.number("indexMillis") / 1e3)
              : "";
      return (!ended ? "over %.0f s" : outcome.status() == 0 ? "%.1f s" : "failed at %.0f s")
              .formatted(seconds)
          + index;
    } finally {
      Folders.remove(scratch);
    }
  }
}
