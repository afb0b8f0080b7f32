package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.format.Format;
import dev.linger.analyzer.format.Ink;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.HeapDiff;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a report is written, and where to. */
final class Output {
  @Option(
      names = {"-f", "--format"},
      paramLabel = "FORMAT",
      description = "text, json, html, pprof or collapsed. Default: by OUT's extension, or text.")
  @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "Write to this file. Default: standard output.")
  @Nullable Path file;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "Sites and holders in text. Default: 10.")
  int top = 10;

  @Option(
      names = "--packages",
      paramLabel = "PREFIX,...",
      description = "The packages of your own code. Default: those that the agent detected.")
  List<String> packages = new ArrayList<>();

  /** The report with the packages that were given, which are spelled as for the agent's option. */
  Report mark(Report report) {
    return report.withPackages(
        packages.stream()
            .flatMap(
                given -> Stream.of(given.replace("*", "").replace('/', '.').split("[,:;\\s]+", -1)))
            .filter(prefix -> !prefix.isEmpty())
            .toList());
  }

  /** Refuses before any long work what would fail, or do harm, after it. */
  void check(Terminal terminal, List<Path> inputs) {
    if (top < 0) {
      throw new Refusal("--top must be 0 or more, not " + top);
    }
    Path target = target();
    if (target == null) {
      if (format() == Format.PPROF && terminal.interactive) {
        throw new Refusal("pprof is a binary format; write it to a file with -o");
      }
      return;
    }
    requireWritable(target);
    try {
      for (Path input : inputs) {
        if (Files.exists(target) && Files.exists(input) && Files.isSameFile(input, target)) {
          throw new Refusal(target + ": the report would overwrite its own input");
        }
      }
    } catch (IOException e) {
      throw Refusal.of(target, e);
    }
  }

  static void requireWritable(Path file) {
    if (Files.isDirectory(file)) {
      throw new Refusal(file + ": it is a folder; -o takes a file");
    }
    Path folder = file.toAbsolutePath().resolveSibling(".");
    if (!Files.isDirectory(folder)) {
      throw new Refusal(file + ": its folder does not exist");
    }
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new Refusal(file + ": permission denied");
    }
  }

  void write(Terminal terminal, Diff diff) {
    write(terminal, format().write(diff, ink(terminal), top));
  }

  void write(Terminal terminal, Report report) {
    write(terminal, format().write(mark(report), ink(terminal), top));
  }

  void write(Terminal terminal, HeapReport heap) {
    write(terminal, format().write(mark(heap), ink(terminal), top));
  }

  void write(Terminal terminal, HeapDiff diff) {
    write(terminal, format().write(diff, ink(terminal), top));
  }

  HeapReport mark(HeapReport heap) {
    return new HeapReport(mark(heap.report()), heap.type(), heap.dump());
  }

  /** As {@link #check}, for what has only holders. */
  void checkForHolders(Terminal terminal, List<Path> inputs) {
    if (!format().showsHolders()) {
      throw new Refusal("holders have no stacks, so they are written only as text, json or html");
    }
    check(terminal, inputs);
  }

  private void write(Terminal terminal, byte[] bytes) {
    Path target = target();
    if (target == null) {
      terminal.write(bytes);
      return;
    }
    try {
      Files.write(target, bytes);
    } catch (IOException e) {
      throw Refusal.of(target, e);
    }
  }

  private @Nullable Path target() {
    return file == null || file.toString().equals("-") ? null : file;
  }

  Format format() {
    return format != null ? format : Format.forFileName(String.valueOf(target()));
  }

  private Ink ink(Terminal terminal) {
    return target() == null ? terminal.ink : Ink.PLAIN;
  }
}
