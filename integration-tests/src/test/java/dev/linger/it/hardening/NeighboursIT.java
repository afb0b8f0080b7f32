package dev.linger.it.hardening;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.AsyncProfilerLibrary;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hardening.AgentThreads;
import dev.linger.programs.hardening.Mocking;
import dev.linger.programs.hardening.Stampede;
import dev.linger.programs.hardening.Witness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;

/** Linger and another agent or profiler both do their work in one JVM. */
@Tag("ci")
class NeighboursIT extends WithHost {
  @ParameterizedTest(name = "Linger first: {0}")
  @ValueSource(booleans = {true, false})
  void jacocoSeesTheOriginalClassAndRecordsCoverage(boolean lingerFirst) throws IOException {
    String jacoco = agent("org.jacoco.*") + "=includes=*.Witness,classdumpdir=seen";

    host.assertUnharmed(beside(jacoco, lingerFirst, AgentThreads.class).run());

    String name = Witness.class.getName().replace('.', '/');
    assertThat(host.folder().resolve("jacoco.exec")).content(ISO_8859_1).contains(name);
    // JaCoCo matches coverage to classes by a checksum of the bytes that it was given.
    assertThat(Host.filesIn(host.folder().resolve("seen/" + name).getParent()).get(0))
        .hasSameBinaryContentAs(Build.locationOf(Witness.class).resolve(name + ".class"));
  }

  @ParameterizedTest(name = "Linger first: {0}")
  @ValueSource(booleans = {true, false})
  void mockitoMocksInline(boolean lingerFirst) throws ClassNotFoundException {
    Jvm jvm = beside("-javaagent:" + Build.locationOf(Mockito.class), lingerFirst, Mocking.class);
    for (String library :
        List.of(
            "net.bytebuddy.ByteBuddy",
            "net.bytebuddy.agent.ByteBuddyAgent",
            "org.objenesis.Objenesis")) {
      jvm.classPath(Build.locationOf(Class.forName(library)));
    }

    // Mockito appends to the boot class path, of which a JVM that shares classes warns.
    Outcome outcome = host.assertUnharmed(jvm.flags("-Xshare:off").run());

    assertThat(outcome.value("greetings")).isEqualTo("mocked real");
  }

  @Tag("slow")
  @ParameterizedTest(name = "Linger first: {0}")
  @ValueSource(booleans = {true, false})
  void openTelemetryStartsWithoutComplaint(boolean lingerFirst) {
    Outcome outcome =
        beside(agent("opentelemetry-*"), lingerFirst, Stampede.class)
            .environment("OTEL_TRACES_EXPORTER", "none")
            .environment("OTEL_METRICS_EXPORTER", "none")
            .environment("OTEL_LOGS_EXPORTER", "none")
            .run()
            .orFail();

    assertThat(outcome.err())
        .contains("opentelemetry-javaagent - version")
        .doesNotContain("[linger]", " WARN ", " ERROR ", "Exception");
    host.assertSawWitness();
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void aUsersOwnRecordingStaysWhole(Jdk jdk) throws IOException {
    Jvm jvm =
        host.watched(jdk, AgentThreads.class)
            .flags("-XX:StartFlightRecording:settings=profile,filename=own.jfr");

    host.assertUnharmed(jvm.run());

    assertThat(RecordingFile.readAllEvents(host.folder().resolve("own.jfr")))
        .extracting(event -> event.getEventType().getName())
        .contains("jdk.JVMInformation", "jdk.ObjectAllocationSample");
  }

  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  @ParameterizedTest(name = "Linger first: {0}")
  @ValueSource(booleans = {true, false})
  void asyncProfilerSeesTheSameAllocations(boolean lingerFirst) throws IOException {
    Path library = AsyncProfilerLibrary.in(host.folder());
    String profiler = "-agentpath:" + library + "=start,alloc=64k,collapsed,file=stacks.txt";

    host.assertUnharmed(beside(profiler, lingerFirst, AgentThreads.class).run());

    assertThat(host.folder().resolve("stacks.txt")).content().contains("Witness.testify;byte[]");
  }

  @Test
  void loadedTwiceItRunsOnce() throws IOException {
    Path copy = Files.copy(Build.AGENT_JAR, host.folder().resolve("another name.jar"));

    Outcome outcome =
        beside("-javaagent:" + copy + "=file=second.jfr", true, AgentThreads.class).run();

    // Counted twice, the witness would be double its size.
    assertThat(host.assertUnharmed(outcome).value("threads").split("[\\[\\],] ?"))
        .anyMatch(name -> name.startsWith("Linger"))
        .doesNotHaveDuplicates();
    assertThat(host.folder().resolve("second.jfr")).doesNotExist();
  }

  private Jvm beside(String other, boolean lingerFirst, Class<?> program) {
    String linger = host.agentFlag();
    return host.plain(Jdk.newest(), program)
        .flags(lingerFirst ? List.of(linger, other) : List.of(other, linger));
  }

  private static String agent(String glob) {
    return "-javaagent:" + Build.libraries("agents/" + glob).get(0);
  }
}
