package dev.linger.analyzer.process;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds the files written under a name with placeholders. One from an earlier run is not. */
final class RecordingWatch {
  private final Path name;
  private final Map<Path, FileTime> before;

  RecordingWatch(Path name) throws IOException {
    this.name = name;
    this.before = matches("\\d+");
  }

  /**
   * The new and changed files in which {@code %p} matches the pattern {@code pid}. The agent puts a
   * number behind a pid whose file another JVM has written.
   */
  List<Path> written(String pid) throws IOException {
    Map<Path, FileTime> now = matches(pid);
    now.entrySet().removeAll(before.entrySet());
    return List.copyOf(now.keySet());
  }

  private Map<Path, FileTime> matches(String pid) throws IOException {
    Path fixed = name;
    while (fixed.toString().contains("%p") || fixed.toString().contains("%t")) {
      fixed = Objects.requireNonNull(fixed.getParent());
    }
    Pattern pattern =
        Pattern.compile(
            Pattern.quote(name.toString())
                .replace("%p", "\\E" + pid + "(?:-\\d+)?\\Q")
                .replace("%t", "\\E[\\w:.+-]+\\Q"));
    Map<Path, FileTime> found = new TreeMap<>();
    Files.walkFileTree(
        fixed,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        name.getNameCount() - fixed.getNameCount(),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && pattern.matcher(file.toString()).matches()) {
              found.put(file, attributes.lastModifiedTime());
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
          }
        });
    return found;
  }
}
