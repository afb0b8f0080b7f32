package dev.linger.it.api;

import static dev.linger.it.api.Script.RUNNING;
import static dev.linger.it.api.Script.STOPPED;
import static dev.linger.it.api.Script.SUSPENDED;
import static dev.linger.it.api.Script.assertKept;
import static dev.linger.it.api.Script.assertUnseen;
import static dev.linger.it.api.Script.dump;
import static dev.linger.it.api.Script.finishQuietly;
import static dev.linger.it.api.Script.perform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Emission;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Starting, suspending, resuming and stopping through {@code LeakProfiler}. */
@ParameterizedClass
@MethodSource(Setup.BY_TIER)
class LifecycleIT {
  @Parameter Setup setup;
  @TempDir Path folder;

  @Test
  void suspendingKeepsTheSamplesAndStoppingFreesThem() throws IOException {
    Path file = folder.resolve("dump.jfr");
    try (Child puppet = puppet().agent("start=false", setup.option(), Puppet.INTERVAL).start()) {
      assertState(puppet, STOPPED, "stopped");
      assertThat(puppet.ask("startSamples 0")).isEqualTo("false");
      assertThat(puppet.ask("startSamples -1")).isEqualTo("false");
      perform(puppet, "stop", "suspend", "resume", "emit PT1S");
      assertState(puppet, STOPPED, "stopped");

      perform(puppet, "start", "keepFirst", "start");
      assertState(puppet, RUNNING, "running");

      perform(puppet, "suspend", "suspend", "keepSecond");
      assertState(puppet, SUSPENDED, "suspended");
      assertKept(dump(puppet, file), "keepFirst");

      perform(puppet, "resume", "resume", "keepThird");
      assertState(puppet, RUNNING, "running");
      Emission resumed = dump(puppet, file);
      assertKept(resumed, "keepFirst");
      assertUnseen(resumed, "keepSecond");
      assertKept(resumed, "keepThird");

      perform(puppet, "stop", "stop");
      assertState(puppet, STOPPED, "stopped");
      byte[] before = Files.readAllBytes(file);
      assertThat(puppet.ask("dump " + file)).startsWith("IllegalStateException");
      assertThat(file).hasBinaryContent(before);

      perform(puppet, "startSamples 100", "keepSecond");
      Emission restarted = dump(puppet, file);
      assertThat(restarted.objects().size()).isBetween(50, 100);
      assertUnseen(restarted, "keepFirst");
      assertKept(restarted, "keepSecond");
      finishQuietly(puppet);
    }
  }

  @Test
  void anInterruptedCallerIsServedAndStaysInterrupted() {
    Path file = folder.resolve("dump.jfr");
    try (Child puppet = puppet().agent("start=false", setup.option(), Puppet.INTERVAL).start()) {
      assertThat(puppet.ask("interrupted start")).isEqualTo("true interrupted=true");
      perform(puppet, "keepFirst", "gc");
      assertThat(puppet.ask("interrupted dump " + file)).isEqualTo("ok interrupted=true");
      assertThat(puppet.ask("interrupted stop")).isEqualTo("true interrupted=true");
      assertKept(Emissions.lastIn(file), "keepFirst");
      finishQuietly(puppet);
    }
  }

  @Test
  void startLoadsTheAgentIntoAJvmWithNoFlag() {
    try (Child puppet = puppet().classPath(Build.AGENT_JAR).start()) {
      assertState(puppet, STOPPED, "stopped");
      assertThat(puppet.ask("startWith depth=none")).startsWith("IllegalArgumentException");
      assertThat(puppet.ask("dump none.jfr")).startsWith("IllegalStateException");

      perform(
          puppet,
          "startWith depth=3," + setup.option() + "," + Puppet.INTERVAL,
          "keepFirst",
          "keepHuge");
      assertState(puppet, RUNNING, "running");
      Emission emission = dump(puppet, folder.resolve("dump.jfr"));
      assertKept(emission, "keepFirst");
      assertThat(Emissions.madeAt(emission, "Puppet.keepFirst"))
          .allSatisfy(sample -> assertThat(sample.site().stack()).hasSize(3));
      assertThat(puppet.ask("trace"))
          .contains("static " + Puppet.class.getName() + ".KEPT", "Puppet.perform");
      assertThat(puppet.finish().orFail().err()).doesNotContain("[linger]");
    }
  }

  private Jvm puppet() {
    return Jvm.of(setup.jdk(), Puppet.class).flags("-Xmx256m").in(folder);
  }

  private static void assertState(Child puppet, String state, String status) {
    assertThat(puppet.ask("state")).isEqualTo(state);
    assertThat(puppet.ask("status")).startsWith(status);
  }
}
