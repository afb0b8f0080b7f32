package dev.linger.analyzer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.analyzer.format.Ink;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProgressTest {
  @Test
  @Timeout(60)
  void longWorkIsShownOnATerminalOnlyAndIsThenErased() throws InterruptedException {
    ByteArrayOutputStream watched = new ByteArrayOutputStream();
    ByteArrayOutputStream piped = new ByteArrayOutputStream();

    try (Progress unseen = new Terminal(piped, piped, false, Ink.PLAIN).progress("searching");
        Progress seen = new Terminal(watched, watched, true, Ink.PLAIN).progress("searching")) {
      while (watched.size() == 0) {
        Thread.sleep(20);
      }
    }

    assertThat(watched.toString(UTF_8)).containsPattern("searching \\(\\d+ s\\)\r +\r$");
    assertThat(piped.size()).isZero();
  }
}
