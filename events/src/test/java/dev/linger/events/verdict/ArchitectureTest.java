package dev.linger.events.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final Path VERDICT = Path.of("src/main/java/dev/linger/events/verdict");
  private static final List<String> STEPS =
      List.of("common", "group", "measure", "judge", "describe");

  @Test
  void aStepOfTheVerdictKnowsOnlyTheStepsBeforeIt() throws IOException {
    for (int i = 0; i < STEPS.size(); i++) {
      String allowed = String.join("|", STEPS.subList(0, i + 1));
      try (Stream<Path> files = Files.list(VERDICT.resolve(STEPS.get(i)))) {
        for (Path file : files.toList()) {
          assertThat(Files.readAllLines(file))
              .as("%s", file)
              .noneMatch(line -> line.matches(".*events\\.verdict\\.(?!" + allowed + ").*"));
        }
      }
    }
  }
}
