package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Emission;
import dev.linger.events.Sample;
import dev.linger.events.jfr.EmissionReader;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hardening.Obedient;
import dev.linger.programs.hardening.Witness;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingFile;

/** A program under the agent in a folder of its own, and what must be true of it afterwards. */
record Host(Path folder) {
  /**
   * Some 500 samples of the {@link Witness}. Their sum is then off by 30%, nearly seven standard
   * deviations, in fewer than one run in a billion.
   */
  private static final String DENSE = "interval=32k";

  Path recording() {
    return folder.resolve("linger.jfr");
  }

  /** Without the agent, so that a call of its API would attach it. */
  Jvm plain(Jdk jdk, Class<?> program) {
    return Jvm.of(jdk, program).in(folder).classPath(Build.AGENT_JAR);
  }

  Jvm watched(Jdk jdk, Class<?> program, String... options) {
    return plain(jdk, program).flags(agentFlag(options));
  }

  /** With an agent that the API cannot start either. */
  Jvm unwatched(Jdk jdk, Class<?> program) {
    return plain(jdk, program).flags("-XX:+DisableAttachMechanism");
  }

  String agentFlag(String... options) {
    return "-javaagent:%s=file=%s,%s,%s"
        .formatted(Build.AGENT_JAR, recording(), DENSE, String.join(",", options));
  }

  /** The program succeeded, nobody complained, and the agent saw its witness. */
  Outcome assertUnharmed(Outcome outcome) {
    assertThat(outcome.orFail().err()).isEmpty();
    assertSawWitness();
    return outcome;
  }

  void assertSawWitness() {
    assertSawWitness(recording());
  }

  static void assertSawWitness(Path recording) {
    LongSummaryStatistics weights =
        read(recording).objects().stream()
            .filter(Sample::isLive)
            .filter(sample -> String.join(" ", sample.site().stack()).contains("Witness.testify"))
            .mapToLong(Sample::weight)
            .summaryStatistics();
    assertThat(weights.getSum())
        .as("the witness's bytes, from %s", weights)
        .isCloseTo(Witness.BYTES, withinPercentage(30));
  }

  /** Standard error holds nothing but a few of the agent's own lines, each said once. */
  static void assertOnlyAgentSpoke(Outcome outcome, int mostLines) {
    assertOnlyAgentSpoke(outcome.err().lines().toList(), mostLines);
  }

  static void assertOnlyAgentSpoke(List<String> lines, int mostLines) {
    assertThat(lines)
        .allMatch(line -> line.startsWith("[linger] "))
        .doesNotHaveDuplicates()
        .hasSizeLessThanOrEqualTo(mostLines);
  }

  /** Reads all of a recording, and returns its last emission. */
  static Emission read(Path recording) {
    EmissionReader reader = new EmissionReader();
    try {
      return RecordingFile.readAllEvents(recording).stream()
          .flatMap(event -> reader.accept(event).stream())
          .reduce((earlier, later) -> later)
          .orElseThrow(() -> new AssertionError("no emission in " + recording));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The flag for an agent whose class is on the class path. */
  String flagForAgent(Class<?> agent) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", agent.getName());
    manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    Path jar = folder.resolve(agent.getSimpleName() + ".jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return "-javaagent:" + jar;
  }

  /** Has an {@link Obedient} program do something, and returns its answer. */
  static String tell(Child obedient, String command) {
    obedient.send(command);
    return obedient.await("done=");
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
