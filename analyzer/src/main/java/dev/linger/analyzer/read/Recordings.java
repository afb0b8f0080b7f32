package dev.linger.analyzer.read;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads files and folders into one report, in which each JVM counts once, at its latest dump. */
public final class Recordings {
  static final int MOST_FILES = 10_000;

  /** Two clocks' readings of one JVM's start differ by less than this many milliseconds. */
  private static final long SAME_START = 2_000;

  /** Hears how far the reading of a file has come. */
  public interface Progress {
    void reading(Path file, long bytesRead, long size);
  }

  private final Span span;
  private final Progress progress;
  private final Map<String, Instance> jvms = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private long position;

  private Recordings(Span span, Progress progress) {
    this.span = span;
    this.progress = progress;
  }

  /**
   * Reads one or more paths.
   *
   * @throws Refusal if one of them gives no recording, or is past a limit
   */
  public static Report read(List<Path> paths) {
    return read(paths, (file, bytesRead, size) -> {});
  }

  /** Like {@link #read(List)}, and tells of its progress. */
  public static Report read(List<Path> paths, Progress progress) {
    return read(paths, Span.WHOLE, progress);
  }

  /** Like {@link #read(List, Progress)}, for a part of each run. */
  public static Report read(List<Path> paths, Span span, Progress progress) {
    Recordings recordings = new Recordings(span, progress);
    for (Path path : paths) {
      try {
        if (Files.isDirectory(path)) {
          recordings.readFolder(path);
        } else {
          recordings.readFile(path);
        }
      } catch (IOException e) {
        throw Refusal.of(path, e);
      } catch (UncheckedIOException e) {
        throw Refusal.of(path, Objects.requireNonNull(e.getCause()));
      } catch (OutOfMemoryError e) {
        recordings.jvms.clear();
        throw new Refusal(path + ": it is damaged, or reading it needs a larger -Xmx", e);
      }
    }
    Collection<Instance> all = recordings.jvms.values();
    return Report.of(
        all.stream()
            .filter(jvm -> all.stream().noneMatch(other -> supersedes(other, jvm)))
            .toList(),
        recordings.warnings);
  }

  /**
   * Reads one plain recording that has no file name worth showing.
   *
   * @throws Refusal if it cannot be read
   */
  public static Report read(Path file, String name) {
    List<String> warnings = new ArrayList<>();
    try (InputStream in = Files.newInputStream(file)) {
      return Report.of(Recording.read(name, in, Span.WHOLE, warnings::add), warnings);
    } catch (IOException e) {
      throw Refusal.of(name, e);
    }
  }

  /** Whether one has Linger's samples of the JVM that the other has the JDK's of. */
  private static boolean supersedes(Instance one, Instance other) {
    return one.sampler() == Instance.Sampler.LINGER
        && other.sampler() == Instance.Sampler.JDK
        && one.run().jvm().pid() == other.run().jvm().pid()
        && Math.abs(one.run().jvm().startedAt() - other.run().jvm().startedAt()) < SAME_START;
  }

  private void readFolder(Path folder) throws IOException {
    List<Path> files;
    try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      files = tree.filter(Files::isRegularFile).limit(MOST_FILES + 1L).sorted().toList();
    }
    if (files.size() > MOST_FILES) {
      throw new Refusal(folder + ": it has more files than the limit of " + MOST_FILES);
    }
    Members members = new Members(warnings::add);
    for (Path file : files) {
      members.read(file.toString(), () -> readFile(file));
    }
    members.requireOne("the folder");
  }

  private void readFile(Path file) throws IOException {
    long size = Files.size(file);
    position = 0;
    try (InputStream in = Files.newInputStream(file)) {
      new Unpacker(file.toString(), this::readRecording, warnings::add)
          .unpack(new Metered(in, count -> progress.reading(file, position += count, size)));
    }
  }

  private void readRecording(String name, InputStream in) throws IOException {
    for (Instance jvm : Recording.read(name, in, span, warnings::add)) {
      jvms.merge(
          jvm.run().jvm().id(),
          jvm,
          (one, other) -> other.dumpedAt() > one.dumpedAt() ? other : one);
    }
  }
}
