package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Runs commands in a folder. A collection among the words stands for its elements. */
record Shell(Path folder) {
  static final List<String> LINGER =
      List.of(
          Jdk.current().tool("java").toString(),
          "-XX:TieredStopAtLevel=1",
          "-jar",
          Build.CLI_JAR.toString());

  static boolean has(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .anyMatch(entry -> Files.isExecutable(Path.of(entry, program)));
  }

  static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }

  /** Status 2, and one line that holds these words. */
  static void assertRefused(Outcome outcome, String... words) {
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).hasLineCount(1).contains(words).doesNotContain("Exception");
  }

  Child start(Object... words) {
    List<String> command =
        Stream.of(words)
            .flatMap(word -> word instanceof Collection<?> many ? many.stream() : Stream.of(word))
            .map(String::valueOf)
            .toList();
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "NO_COLOR"));
    return Child.start(builder, Duration.ofMinutes(10));
  }

  Outcome run(Object... words) {
    try (Child child = start(words)) {
      return child.finish();
    }
  }

  Outcome linger(Object... arguments) {
    return run(Stream.concat(Stream.of(LINGER), Stream.of(arguments)).toArray());
  }
}
