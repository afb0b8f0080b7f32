package dev.linger.agent.dump;

import dev.linger.Options;
import dev.linger.agent.host.Log;
import dev.linger.agent.recording.RecordingWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;

/** Where a profile's recordings go. */
final class RecordingFiles {
  private final Path file;
  private final Log log;
  private boolean failing;
  private boolean pressureFileHasLeak;

  RecordingFiles(Options options, long startedAt, Log log) {
    String name = options.file();
    if (name.contains("%t")) {
      name =
          name.replace(
              "%t",
              DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT)
                  .format(Instant.ofEpochMilli(startedAt).atOffset(ZoneOffset.UTC)));
    }
    this.file =
        Path.of(name.replace("%p", Long.toString(ProcessHandle.current().pid()))).toAbsolutePath();
    this.log = log;
  }

  Path file() {
    return file;
  }

  /** Makes the folder now, so that a bad one shows at the start and not at the end. */
  void prepare() {
    try {
      Path folder = Objects.requireNonNull(file.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      failed(file, e);
    }
  }

  /** Writes the configured file. A run of failures is logged once. */
  void write(RecordingWriter.Contents contents) {
    write(file, contents);
  }

  /**
   * Keeps a dump under pressure under its own name too, where only another leak replaces a leak.
   */
  void writeUnderPressure(RecordingWriter.Contents contents, boolean leaks) {
    write(contents);
    if (leaks || !pressureFileHasLeak) {
      pressureFileHasLeak = leaks;
      String name = String.valueOf(file.getFileName());
      int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
      write(
          file.resolveSibling(name.substring(0, dot) + "-pressure" + name.substring(dot)),
          contents);
    }
  }

  private void write(Path target, RecordingWriter.Contents contents) {
    try {
      RecordingWriter.write(target, contents);
      failing = false;
      log.info("wrote " + target);
    } catch (IOException e) {
      failed(target, e);
    }
  }

  private void failed(Path target, IOException cause) {
    if (!failing) {
      log.warn(describe(target, cause));
    }
    failing = true;
  }

  /** Writes a file that someone has asked for, and who has to hear of a failure. */
  static void writeOrThrow(Path target, RecordingWriter.Contents contents) {
    try {
      RecordingWriter.write(target, contents);
    } catch (IOException e) {
      throw new UncheckedIOException(describe(target, e), e);
    }
  }

  private static String describe(Path target, IOException cause) {
    String reason = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "its folder does not exist";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof java.nio.file.FileSystemException system) {
      reason = Objects.requireNonNullElse(system.getReason(), "a file is in the way of its folder");
    }
    return "cannot write " + target + ": " + reason;
  }
}
