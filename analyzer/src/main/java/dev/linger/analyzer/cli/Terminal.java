package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.dump.DumpSearch;
import dev.linger.analyzer.format.Ink;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Report;
import dev.linger.analyzer.read.InputKind;
import dev.linger.analyzer.read.Recordings;
import dev.linger.analyzer.read.Span;
import dev.linger.events.heap.walk.Questions;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Standard output and error, and whether a person is watching them. */
final class Terminal {
  final OutputStream out;
  final PrintStream err;
  final boolean interactive;
  final Ink ink;

  Terminal(OutputStream out, OutputStream err, boolean interactive, Ink ink) {
    this.out = out;
    this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
    this.interactive = interactive;
    this.ink = ink;
  }

  static Terminal ofProcess() {
    boolean interactive = isTerminal();
    boolean colour =
        interactive
            && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(System.getenv("TERM"));
    return new Terminal(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        interactive,
        colour ? Ink.COLOUR : Ink.PLAIN);
  }

  /** JDK 22 to 24 have a console even when redirected, and a method that tells. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal() {
    Console console = System.console();
    try {
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  void print(String text) {
    write(text.getBytes(StandardCharsets.UTF_8));
  }

  void write(byte[] bytes) {
    try {
      out.write(bytes);
      out.flush();
    } catch (IOException e) {
      // A reader such as head closes the pipe once it has seen enough.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw Refusal.of("standard output", e);
      }
    }
  }

  /** Prints lines that another process wrote. */
  void relay(String text) {
    print(text.lines().map(Ink::inert).collect(Collectors.joining("\n", "", "\n")));
  }

  /** One line on standard error. */
  void tell(String message) {
    err.println("linger: " + Ink.inert(message));
  }

  /** Shows what is going on until the result is closed, if a person is watching. */
  Progress progress(String activity) {
    return Progress.start(
        interactive
            ? err
            : new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8),
        activity);
  }

  /** Does work that may take long. */
  <T> T during(String activity, Supplier<T> work) {
    try (Progress unused = progress(activity)) {
      return work.get();
    }
  }

  /** Has a JVM's recording written to a scratch file, and reads it. */
  Report fetch(long pid, String activity, Consumer<Path> dump) {
    try (Progress unused = progress(activity)) {
      Path scratch = Files.createTempDirectory("linger").resolve("fetched.jfr");
      try {
        dump.accept(scratch);
        return Recordings.read(scratch, "JVM " + pid);
      } finally {
        Files.deleteIfExists(scratch);
        Files.delete(Objects.requireNonNull(scratch.getParent()));
      }
    } catch (IOException e) {
      throw Refusal.of("cannot use a scratch file in " + System.getProperty("java.io.tmpdir"), e);
    }
  }

  HeapReport readDump(Path file, Questions questions) {
    InputKind.requireHeapDump(file);
    try (Progress progress = progress("reading")) {
      return DumpSearch.of(
          file,
          questions,
          (activity, share) ->
              progress.update(
                  activity + " " + file.getFileName() + " " + (int) (100 * share) + "%"));
    }
  }

  /** Reads recordings, and passes on the warnings. */
  Report read(List<Path> paths) {
    return read(paths, Span.WHOLE);
  }

  Report read(List<Path> paths, Span span) {
    Report report;
    try (Progress progress = progress("reading")) {
      report =
          Recordings.read(
              paths,
              span,
              (file, bytesRead, size) ->
                  progress.update(
                      "reading "
                          + file.getFileName()
                          + (size > 0 ? " " + 100 * bytesRead / size + "%" : "")));
    }
    report.warnings().forEach(warning -> tell("warning: " + warning));
    return report;
  }
}
