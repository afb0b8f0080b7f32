package dev.linger.analyzer.read;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.analyzer.Recorded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ChunkParserTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aChunkThatTheParserNeverFinishesIsRefused(@TempDir Path folder) throws IOException {
    Path file = Recorded.leaking("a").writeTo(folder.resolve("open.jfr"));
    // Marked as still being written, it makes the parser wait. A loop would keep a processor busy.
    byte[] bytes = Files.readAllBytes(file);
    bytes[64] = (byte) 255;
    Files.write(file, bytes);

    assertThatThrownBy(() -> ChunkParser.parse(file, Duration.ofMillis(200), event -> {}))
        .isInstanceOf(Unreadable.class)
        .hasMessageContaining("did not end");
  }
}
