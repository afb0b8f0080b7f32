package dev.linger.analyzer.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingWatchTest {
  @TempDir Path folder;

  @Test
  void aFileFromAnEarlierRunIsNotTakenForThisOnes() throws IOException {
    Path file = Files.createFile(folder.resolve("app.jfr"));

    assertThat(new RecordingWatch(file).written("7")).isEmpty();
  }

  @Test
  void placeholdersMatchInFolderAndFileNames() throws IOException {
    RecordingWatch watch = new RecordingWatch(folder.resolve("%p/app (1)-%t.jfr"));
    Path mine =
        Files.createFile(
            Files.createDirectory(folder.resolve("7")).resolve("app (1)-2026-01-02_03-04-05.jfr"));
    Files.createFile(
        Files.createDirectory(folder.resolve("8")).resolve("app (1)-2026-01-02_03-04-05.jfr"));

    assertThat(watch.written("7")).containsExactly(mine);
  }
}
