package dev.linger.agent.recording;

import dev.linger.agent.host.GcEvent;
import dev.linger.agent.host.HeapRoom;
import dev.linger.agent.host.PrivateFiles;
import dev.linger.events.Emission;
import dev.linger.events.Generation;
import dev.linger.events.Retention;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.jfr.EmissionWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Writes Linger's own file. It starts no JFR recording: all of a JVM's recordings share their
 * chunks, so one would take in whatever a user's recording holds, such as environment variables.
 */
public final class RecordingWriter {
  private static final Pattern YOUNG = Pattern.compile("Young|Scavenge|Copy|Minor");

  /** JFR's mark for a value that is not known. */
  private static final long NO_VALUE = Long.MIN_VALUE;

  private final Chunk chunk;
  private final Constants constants;
  private final Timeline timeline;

  /**
   * What goes into a file.
   *
   * @param id tells this emission from all others
   * @param depth the most frames that a stack keeps
   */
  public record Contents(Emission emission, long id, List<GcEvent> collections, int depth) {
    public Contents withRetentions(List<Retention> found) {
      return new Contents(emission.withRetentions(found), id, collections, depth);
    }
  }

  private RecordingWriter(RandomAccessFile file, Run run) {
    chunk = new Chunk(file);
    constants = new Constants(chunk);
    timeline = new Timeline(run, System.currentTimeMillis());
  }

  /** Replaces a file in one step, with one that only its owner can read. */
  public static void write(Path file, Contents contents) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new java.nio.file.FileSystemException(
          file.toString(), null, "it is not a regular file");
    }
    writeAndMove(target, contents, StandardCopyOption.ATOMIC_MOVE);
  }

  /**
   * Like {@link #write(Path, Contents)}, but replaces nothing.
   *
   * @throws java.nio.file.FileAlreadyExistsException if there is such a file
   */
  public static void create(Path file, Contents contents) throws IOException {
    writeAndMove(file.toAbsolutePath(), contents);
  }

  private static void writeAndMove(Path target, Contents contents, CopyOption... how)
      throws IOException {
    Path temporary = PrivateFiles.createIn(Objects.requireNonNull(target.getParent()));
    try {
      try (RandomAccessFile out = new RandomAccessFile(temporary.toFile(), "rw")) {
        writeTo(out, contents);
      } catch (UncheckedIOException e) {
        throw Objects.requireNonNull(e.getCause());
      }
      Files.move(temporary, target, how);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private static void writeTo(RandomAccessFile out, Contents contents) throws IOException {
    try {
      new RecordingWriter(out, contents.emission().run()).write(contents);
      out.getFD().sync();
    } catch (OutOfMemoryError e) {
      // Closing and deleting the file take heap too.
      HeapRoom.awaitSome();
      throw e;
    }
  }

  private void write(Contents contents) throws IOException {
    Emission emission = contents.emission();
    Run run = emission.run();
    chunk.event(
        "jdk.JVMInformation",
        timeline.sampling(0),
        System.getProperty("java.vm.name"),
        run.jvm().name(),
        null,
        null,
        null,
        run.jvm().startedAt(),
        run.jvm().pid());
    contents.collections().forEach(collection -> collection(collection, run));
    for (Generation generation : emission.generations()) {
      chunk.event(
          "jdk.ClassLoadingStatistics",
          timeline.sampling(generation.time()),
          generation.loadedClasses(),
          NO_VALUE);
    }
    OldObjectEvents oldObjects = new OldObjectEvents(chunk, constants, timeline, contents.depth());
    for (Sample sample : emission.objects()) {
      if (sample.isLive()) {
        oldObjects.write(sample);
      }
    }
    EmissionWriter.write(
        emission,
        contents.id(),
        new RecordFields(),
        (schema, values) -> chunk.event(schema, timeline.end(), values));
    chunk.finish(
        contents.id(),
        Instant.ofEpochMilli(run.jvm().startedAt()),
        Duration.ofNanos(timeline.end() + 1));
  }

  private void collection(GcEvent collection, Run run) {
    long start = timeline.uptime(collection.end() - collection.duration());
    long end = timeline.uptime(collection.end());
    int id = (int) collection.id();
    // A concurrent cycle's length says nothing about its pauses.
    long pause = collection.collector().endsWith("Cycles") ? NO_VALUE : end - start;
    List<Long> space =
        List.of(
            0L,
            collection.committed(),
            collection.committed(),
            run.limits().maxHeap(),
            run.limits().maxHeap());
    chunk.event(
        "jdk.GarbageCollection",
        start,
        end - start,
        id,
        constants.text("GCName", collection.collector()),
        constants.text("GCCause", "Unknown"),
        pause,
        pause);
    chunk.event(
        YOUNG.matcher(collection.collector()).find()
            ? "jdk.YoungGarbageCollection"
            : "jdk.OldGarbageCollection",
        start,
        end - start,
        id);
    chunk.event(
        "jdk.GCHeapSummary",
        start,
        id,
        constants.text("GCWhen", "Before GC"),
        space,
        collection.before());
    chunk.event(
        "jdk.GCHeapSummary",
        end,
        id,
        constants.text("GCWhen", "After GC"),
        space,
        collection.after());
  }
}
