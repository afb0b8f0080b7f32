package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.linesOf;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Setup;
import dev.linger.programs.hardening.DroppedHolder;
import dev.linger.programs.hardening.Forgetful;
import dev.linger.programs.hardening.HotSwap;
import dev.linger.programs.hardening.LateConfiguration;
import dev.linger.programs.hardening.LateNetworkSetting;
import dev.linger.programs.hardening.Sandboxed;
import dev.linger.programs.hardening.Stampede;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;

/** The agent leaves the host's loaders, start-up, classes and objects as it found them. */
@Tag("ci")
class GoodGuestIT extends WithHost {
  @ParameterizedTest
  @ValueSource(strings = {"sampler=jvm", "sampler=bytecode"})
  void aLoaderThatSeesOnlyTheJdkIsSampledAndAskedForNothing(String source) {
    Outcome outcome =
        host.assertUnharmed(host.watched(Jdk.newest(), Sandboxed.class, source).run());

    assertThat(outcome.value("refused")).isEqualTo("[]");
  }

  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void threadsThatInitialiseClassesDuringStartUpMeetNoCircularityAndNoDeadlock(Setup setup) {
    Outcome outcome =
        host.watched(setup.jdk(), Stampede.class, setup.option(), "interval=256")
            .flags("-Xshare:off", "-Xlog:exceptions:file=thrown.log::filecount=0")
            .run();

    host.assertUnharmed(outcome);
    // The JVM's log also has those that the agent, or the JDK's transformer manager, swallowed.
    assertThat(linesOf(host.folder().resolve("thrown.log").toFile()))
        .isNotEmpty()
        .noneMatch(line -> line.contains("ClassCircularityError"));
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void theApplicationCanStillChooseItsLogManagerAndMBeanServer(Jdk jdk) {
    Outcome outcome = host.assertUnharmed(host.watched(jdk, LateConfiguration.class).run());

    assertThat(outcome.value("logs")).isEqualTo("Logs");
    assertThat(outcome.value("beans")).isEqualTo("own");
  }

  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void theApplicationCanStillConfigureNetworking(Setup setup) {
    Outcome outcome =
        host.watched(setup.jdk(), LateNetworkSetting.class, setup.option(), "dump-every=500ms")
            .run();

    assertThat(outcome.orFail().value("ipv6")).isEqualTo("off");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sampler=jvm", "sampler=bytecode"})
  void classesGainNoMembersAndOthersCanRedefineThem(String source) throws IOException {
    String swapper = host.flagForAgent(HotSwap.class);
    Outcome expected = host.unwatched(Jdk.newest(), HotSwap.class).flags(swapper).run().orFail();

    Outcome outcome = host.watched(Jdk.newest(), HotSwap.class, source).flags(swapper).run();

    assertThat(host.assertUnharmed(outcome).out()).isEqualTo(expected.out());
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void countingTheEntriesOfADroppedHolderDoesNotKeepItFromConcurrentCollections(Jdk jdk) {
    Outcome outcome =
        host.watched(jdk, DroppedHolder.class, "interval=1g")
            .flags(
                "-XX:+UseG1GC",
                "-Xmx512m",
                "-XX:+ExplicitGCInvokesConcurrent",
                "-XX:MaxTenuringThreshold=0")
            .run();

    assertThat(outcome.orFail().value("freed")).isEqualTo("true");
  }

  @ParameterizedTest
  @MethodSource(Setup.BY_TIER)
  void nothingThatTheApplicationDropsStaysAlive(Setup setup) {
    Outcome outcome =
        host.watched(setup.jdk(), Forgetful.class, setup.option(), "start=false")
            .classPath(Build.locationOf(ClassWriter.class))
            .run();

    assertThat(host.assertUnharmed(outcome).value("alive")).isEqualTo("[]");
  }
}
