package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Run;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hardening.LinkEverything;
import dev.linger.programs.hardening.OddBytecode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassWriter;

/** Rewritten classes pass the verifier and behave as before. */
class BytecodeIT extends WithHost {
  private static final List<String> VERIFY_THE_JDK_TOO =
      List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal");

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void oddButLegalCodeGivesTheSameResultsAndLoadsNoOtherClasses(Jdk jdk) {
    Path asm = Build.locationOf(ClassWriter.class);
    Outcome expected = host.plain(jdk, OddBytecode.class).classPath(asm).run().orFail();

    Outcome outcome =
        host.watched(jdk, OddBytecode.class, "sampler=bytecode").classPath(asm).run().orFail();

    assertThat(outcome.out()).isEqualTo(expected.out());
    assertThat(outcome.value("MERGE_OF_MISSING_CLASSES")).doesNotContain("missing");
    Host.assertOnlyAgentSpoke(outcome, 3);
    host.assertSawWitness();
  }

  @Tag("ci")
  @Test
  void javaBaseAndClassesFromBeforeJava6AreVerified() {
    verify(Jdk.newest(), "java\\.base", Build.libraries("bytecode/{junit,commons-*}"), 6_000);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void theWholeJdkAndKotlinScalaGroovyAndOtherLargeJarsAreVerified(Jdk jdk) {
    List<Path> jars = new ArrayList<>(Build.libraries("bytecode/*"));
    jars.addAll(Build.libraries("{h2,jackson-*,tomcat-*,netty-*,caffeine}"));
    verify(jdk, ".*", jars, 35_000);
  }

  private void verify(Jdk jdk, String modules, List<Path> jars, int leastClasses) {
    Outcome outcome =
        host.watched(jdk, LinkEverything.class, "sampler=bytecode")
            .flags(VERIFY_THE_JDK_TOO)
            .flags("--add-modules=ALL-DEFAULT")
            .classPath(jars.toArray(Path[]::new))
            .arguments(modules)
            .arguments(jars.toArray())
            .run();

    assertThat(outcome.orFail().value("rejected")).isEqualTo("[]");
    host.assertUnharmed(outcome);
    assertThat(outcome.number("linked")).isGreaterThan(leastClasses);
    // Leaving classes alone would pass the verifier too. About half of all classes allocate.
    Run run = Host.read(host.recording()).run();
    assertThat(run.sampling().instrumentedClasses()).isGreaterThan(leastClasses / 3);
    assertThat(run.sampling().failedClasses()).isLessThan(leastClasses / 1_000);
  }
}
