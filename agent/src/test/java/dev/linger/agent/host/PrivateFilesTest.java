package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class PrivateFilesTest {
  /** Above the highest that Linux gives out. */
  private static final String DEAD_PID = "-99999999-";

  @TempDir Path folder;

  @Test
  void onlyTheFilesOfDeadProcessesAreRemovedAtOnce() throws IOException {
    Path own = PrivateFiles.createIn(folder);
    String dead =
        own.getFileName().toString().replace("-" + ProcessHandle.current().pid() + "-", DEAD_PID);
    Files.createFile(folder.resolve(dead));
    Path hidden = Files.createDirectory(folder.resolve(dead.replace(".tmp", ".d")));
    Files.createFile(hidden.resolve(hidden.getFileName()));
    Path ofAnotherContainer = Files.createFile(folder.resolve(".linger-1" + DEAD_PID + "ab.tmp"));

    PrivateFiles.removeAbandoned(folder);

    assertThat(folder.toFile().listFiles())
        .containsExactlyInAnyOrder(own.toFile(), ofAnotherContainer.toFile());
  }

  @Test
  void anOldOneIsRemovedWhoeverMadeItAndNoOtherFileIs() throws IOException {
    for (String name :
        new String[] {".linger-1-1-ab.tmp", ".linger12ab.tmp", ".lingerrc", "linger-1.jfr"}) {
      Files.setLastModifiedTime(Files.createFile(folder.resolve(name)), FileTime.fromMillis(0));
    }

    PrivateFiles.removeAbandoned(folder);

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder(".lingerrc", "linger-1.jfr");
  }
}
