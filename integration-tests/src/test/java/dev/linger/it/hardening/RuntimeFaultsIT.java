package dev.linger.it.hardening;

import static dev.linger.it.hardening.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Setup;
import dev.linger.programs.hardening.Churn;
import dev.linger.programs.hardening.Exhaustion;
import dev.linger.programs.hardening.Obedient;
import dev.linger.programs.hardening.Sabotage;
import dev.linger.programs.hardening.Stall;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;

/** A host in trouble gets the results and the exit status that it would get without the agent. */
@Tag("ci")
class RuntimeFaultsIT extends WithHost {
  /** Many times the cutoff that these tests give: it tells a hang from a busy machine. */
  private static final Duration HANG = Duration.ofSeconds(45);

  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void samplingGoesOnAfterStackOverflowsInsideHooks(Setup setup) {
    Outcome outcome =
        host.watched(setup.jdk(), Exhaustion.class, setup.option(), "quiet=false")
            .flags("-Xss256k")
            .arguments("stack")
            .run();

    assertThat(outcome.orFail().number("recoveries")).isEqualTo(40);
    // Native totals are exact or absent, so one lost record ends them.
    assertThat(complaints(outcome))
        .hasSizeLessThanOrEqualTo(1)
        .allMatch(line -> line.startsWith("[linger] native tracking is off: "));
    host.assertSawWitness();
  }

  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void samplingGoesOnAfterTheHeapRanOutInsideHooks(Setup setup) {
    Outcome outcome =
        host.watched(setup.jdk(), Exhaustion.class, setup.option())
            .flags("-Xmx64m")
            .arguments("heap")
            .run();

    assertThat(outcome.orFail().number("recoveries")).isEqualTo(5);
    Host.assertOnlyAgentSpoke(complaints(outcome), 5);
    assertThat(complaints(outcome))
        .noneMatch(line -> line.contains("internal error") || line.contains("at exit"));
    assertThat(outcome.value("afterwards")).isEqualTo("Tally[recoveries=5]");
    host.assertSawWitness();
  }

  /** Leaves out what the JVM says under any agent, if a class loads with no stack or heap left. */
  private static List<String> complaints(Outcome outcome) {
    return outcome
        .err()
        .lines()
        .filter(line -> !line.startsWith("*** java.lang.instrument ASSERTION"))
        .toList();
  }

  @Test
  void aThreadThatIsFrozenInsideTheProfilerHoldsUpNeitherOthersNorTheExit() {
    Jdk oldest = Jdk.all().get(0);
    assumeTrue(oldest.feature() < 20, "no JDK here can suspend a thread");

    Outcome outcome =
        host.watched(oldest, Stall.class, "sampler=bytecode", "cutoff=1s", "quiet=false")
            .timeout(HANG)
            .run();

    assertThat(outcome.status()).as("%s", outcome).isEqualTo(Obedient.STATUS);
    assertThat(outcome.value("dump")).isEqualTo("written");
    Host.assertOnlyAgentSpoke(outcome, 2);
  }

  @Test
  void anExitDuringARootSearchKeepsItsStatusAndLeavesAWholeFile() {
    Jvm jvm = host.watched(Jdk.newest(), Obedient.class, "cutoff=1s", "interval=64k");
    try (Child child = jvm.flags("-Xmx512m").timeout(HANG).start()) {
      tell(child, "grow");
      tell(child, "dump " + host.recording());
      tell(child, "keep-dumping " + host.recording());
      Outcome outcome = child.finish();

      assertThat(outcome.status()).as("%s", outcome).isEqualTo(Obedient.STATUS);
      Host.assertOnlyAgentSpoke(outcome, 2);
    }
    assertThat(Host.read(host.recording()).objects()).isNotEmpty();
  }

  /** The first class runs on the application's threads, the second on the agent's own. */
  @ParameterizedTest
  @ValueSource(strings = {"sampling.Recorders", "sampling.SampleQueue"})
  void afterAnInternalErrorItTurnsItselfOffAndSaysSoOnce(String broken) throws IOException {
    Outcome outcome =
        host.watched(Jdk.newest(), Sabotage.class)
            .flags(host.flagForAgent(Sabotage.class))
            .classPath(Build.locationOf(ClassWriter.class))
            .arguments("dev.linger.agent." + broken)
            .run();

    assertThat(outcome.status()).as("%s", outcome).isEqualTo(Obedient.STATUS);
    assertThat(outcome.value("running")).isEqualTo("false");
    assertThat(outcome.err()).contains("ArithmeticException");
    Host.assertOnlyAgentSpoke(outcome, 1);
  }

  @Tag("slow")
  @Test
  void aHundredThousandVirtualThreadsRunAndLeaveNothingBehind() {
    assumeTrue(Jdk.newest().feature() >= 21, "no JDK here has virtual threads");

    churn(Jdk.newest(), "virtual", 300_000);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void threadsAndClassesLeaveNothingBehindOnAnyJdk(Jdk jdk) {
    churn(jdk, "platform", 15_000);
    churn(jdk, "classes", 45_000);
    if (jdk.feature() >= 21) {
      churn(jdk, "virtual", 300_000);
    }
  }

  @Tag("slow")
  @Test
  void shortLivedThreadsLeaveNothingBehind() {
    churn(Jdk.current(), "platform", 15_000);
  }

  @Tag("ci")
  @Test
  void classesGeneratedWithoutEndAreUnloaded() {
    churn(Jdk.current(), "classes", 45_000);
  }

  /** The limit on growth is 200 bytes for each platform thread, and 70 for each class. */
  private void churn(Jdk jdk, String kind, long tasks) {
    Outcome outcome =
        host.watched(jdk, Churn.class)
            // The JDK's scheduler may grow a queue to 1 MB, which small regions would count as 2.
            .flags("-Xmx512m", "-XX:MaxMetaspaceSize=96m", "-XX:G1HeapRegionSize=4m")
            // Beside so many threads main's buffer would shrink, which biases older JDKs' sampler.
            .flags("-XX:-ResizeTLAB")
            .classPath(Build.locationOf(ClassWriter.class))
            .arguments(kind)
            .run();

    assertThat(outcome.orFail().number("sum")).isEqualTo(tasks);
    assertThat(outcome.number("growth")).as("growth with %s", kind).isLessThan(2 << 20);
    Host.assertOnlyAgentSpoke(outcome, 2);
    host.assertSawWitness();
  }
}
