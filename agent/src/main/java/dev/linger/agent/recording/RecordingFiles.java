package dev.linger.agent.recording;

import dev.linger.Options;
import dev.linger.agent.host.Log;
import dev.linger.agent.host.PrivateFiles;
import dev.linger.events.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Where a profile's recordings go. */
public final class RecordingFiles {
  private final RecordingName name;
  private final Path libraryDir;
  private final Log log;
  private boolean failing;
  private boolean pressureFileHasLeak;

  public RecordingFiles(Options options, long startedAt, Set<Path> ownFiles, Log log) {
    this.name =
        new RecordingName(options.file(), ProcessHandle.current().pid(), startedAt, ownFiles);
    this.libraryDir = options.libraryDir();
    this.log = log;
  }

  public Path file() {
    return name.file();
  }

  /**
   * Makes the folder now, so that a bad one shows at the start and not at the end, and removes what
   * dead JVMs have left half written.
   */
  public void prepare() {
    Path folder = Objects.requireNonNull(file().getParent());
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      failed(file(), e);
    }
    for (Path used :
        new HashSet<>(List.of(folder, libraryDir, Path.of(System.getProperty("java.io.tmpdir"))))) {
      PrivateFiles.removeAbandoned(used);
    }
  }

  /** Writes the configured file. A run of failures is logged once. */
  public void write(RecordingWriter.Contents contents) {
    write(file(), contents);
  }

  /**
   * Keeps a dump under pressure under its own name too, where only another such dump with a leak
   * replaces one with a leak.
   */
  public void keepUnderPressure(RecordingWriter.Contents contents, boolean leaks) {
    if (!pressureFileHasLeak
        || (leaks && contents.emission().run().trigger() == Run.Trigger.PRESSURE)) {
      pressureFileHasLeak = leaks;
      String main = String.valueOf(file().getFileName());
      int dot = main.lastIndexOf('.') > 0 ? main.lastIndexOf('.') : main.length();
      write(
          file().resolveSibling(main.substring(0, dot) + "-pressure" + main.substring(dot)),
          contents);
    }
  }

  /** Writes a file that someone has asked for, and who has to hear of a failure. */
  public void writeAsked(Path target, RecordingWriter.Contents contents) {
    try {
      var unused = replace(target, contents);
    } catch (IOException e) {
      throw unwritten(target, e);
    }
  }

  private void write(Path target, RecordingWriter.Contents contents) {
    try {
      log.info("wrote " + replace(target, contents));
      failing = false;
    } catch (IOException e) {
      failed(target, e);
    }
  }

  /** Gives the file that it wrote. */
  private Path replace(Path target, RecordingWriter.Contents contents) throws IOException {
    if (target.equals(file())) {
      name.write(contents);
      return file();
    }
    RecordingWriter.write(target, contents);
    return target;
  }

  private void failed(Path target, IOException cause) {
    if (!failing) {
      log.warn(describe(target, cause));
    }
    failing = true;
  }

  public static UncheckedIOException unwritten(Path target, IOException cause) {
    return new UncheckedIOException(describe(target, cause), cause);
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
