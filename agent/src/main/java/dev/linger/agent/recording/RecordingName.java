package dev.linger.agent.recording;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;

/**
 * The name of a profile's recording. One with the pid in it is meant for this JVM alone, but in a
 * container every JVM has the same pid. So where another's file has that name, the pid gets a
 * number behind it.
 */
final class RecordingName {
  private final String pattern;
  private final long pid;
  private final Set<Path> ownFiles;
  private int number = 1;
  private volatile Path file;

  RecordingName(String option, long pid, long startedAt, Set<Path> ownFiles) {
    this.pattern =
        !option.contains("%t")
            ? option
            : option.replace(
                "%t",
                DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT)
                    .format(Instant.ofEpochMilli(startedAt).atOffset(ZoneOffset.UTC)));
    this.pid = pid;
    this.ownFiles = ownFiles;
    file = firstFree();
  }

  /** Any thread may ask. */
  Path file() {
    return file;
  }

  /** Another JVM can take the name until the first write, so that write replaces nothing. */
  void write(RecordingWriter.Contents contents) throws IOException {
    while (!mayReplace(file)) {
      try {
        RecordingWriter.create(file, contents);
        ownFiles.add(file);
        return;
      } catch (FileAlreadyExistsException e) {
        number++;
        file = firstFree();
      }
    }
    RecordingWriter.write(file, contents);
  }

  private boolean mayReplace(Path path) {
    return !pattern.contains("%p") || ownFiles.contains(path);
  }

  private Path firstFree() {
    for (; ; number++) {
      String process = Long.toString(pid).concat(number == 1 ? "" : Integer.toString(-number));
      Path path = Path.of(pattern.replace("%p", process)).toAbsolutePath();
      if (mayReplace(path) || !Files.exists(path)) {
        return path;
      }
    }
  }
}
