package dev.linger.it.api;

import static dev.linger.it.api.Script.assertKept;
import static dev.linger.it.api.Script.assertUnseen;
import static dev.linger.it.api.Script.finishQuietly;
import static dev.linger.it.api.Script.perform;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Linger beside a JFR recording that the user started. */
@Tag("ci")
@ParameterizedClass
@MethodSource(Jdk.BY_TIER)
class UserRecordingIT {
  private static final String SECRET = "correct-horse-battery";

  @Parameter Jdk jdk;
  @TempDir Path folder;

  @Test
  void emitCommitsToTheUsersRecordingAndLingersOwnFileTakesNoSecretFromIt() throws IOException {
    Path users = folder.resolve("user.jfr");
    Path own = folder.resolve("own.jfr");
    try (Child puppet =
        puppet()
            .flags("-XX:StartFlightRecording:filename=" + users, "-Xlog:jfr+startup=off")
            .flags("-Dpassword=" + SECRET)
            .environment("PASSWORD", SECRET)
            .arguments(SECRET)
            .start()) {
      perform(puppet, "start", "keepFirst", "gc", "emit PT10S", "dump " + own);
      finishQuietly(puppet);
    }
    assertThat(Report.of(users).sitesAt("Puppet.keepFirst").get(0).heldBy("Puppet.KEPT")).isTrue();
    assertThat(Emissions.in(users).stream().map(emission -> emission.run().trigger()))
        .contains(Run.Trigger.REQUEST);
    assertThat(rawText(users).contains(SECRET)).as("the secret is in the user's file").isTrue();
    assertThat(rawText(own).contains(SECRET)).as("the secret is in Linger's file").isFalse();
    assertKept(Emissions.lastIn(own), "keepFirst");
  }

  @Test
  void aRecordingStartedAndDumpedWithJcmdHoldsWhatEachEmitAskedFor() {
    Path dumped = folder.resolve("jcmd.jfr");
    // Nothing may see the second batch: no collection is due, and the agent does not search.
    try (Child puppet =
        Jvm.of(jdk, Puppet.class)
            .agent(Puppet.INTERVAL, "cutoff=0")
            .flags("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xmn800m")
            .in(folder)
            .start()) {
      // The JVM samples nothing in the buffer that main already has, which is 16 MB in this heap.
      perform(puppet, "start", "gc", "keepFirst");
      jdk.run("jcmd", puppet.pid(), "JFR.start", "name=mine").orFail();
      perform(puppet, "gc", "keepSecond", "emit PT0S", "emitAll PT0S");
      perform(puppet, "suspend", "emit PT0S", "stop", "emit PT0S");
      jdk.run("jcmd", puppet.pid(), "JFR.dump", "name=mine", "filename=" + dumped).orFail();
      finishQuietly(puppet);
    }
    List<Emission> emissions =
        Emissions.in(dumped).stream()
            .filter(e -> e.run().trigger() == Run.Trigger.REQUEST)
            .toList();
    assertThat(emissions.stream().map(emission -> emission.run().rootSearch().outcome()))
        .containsExactly(Run.Search.OFF, Run.Search.OFF);
    assertKept(emissions.get(0), "keepFirst");
    assertUnseen(emissions.get(0), "keepSecond");
    assertKept(emissions.get(1), "keepSecond");
  }

  @Test
  void jcmdDumpFindsLingersEventsWithNoCallToEmit() {
    Path dumped = folder.resolve("jcmd.jfr");
    try (Child puppet = puppet().start()) {
      perform(puppet, "start");
      jdk.run("jcmd", puppet.pid(), "JFR.start", "name=mine").orFail();
      perform(puppet, "keepFirst", "gc");
      jdk.run("jcmd", puppet.pid(), "JFR.dump", "name=mine", "filename=" + dumped).orFail();
      finishQuietly(puppet);
    }
    assertThat(Report.of(dumped).liveBytesAt("Puppet.keepFirst"))
        .isCloseTo(Puppet.KEPT_BYTES, withinPercentage(20));
  }

  private Jvm puppet() {
    return Jvm.of(jdk, Puppet.class).agent(Puppet.INTERVAL).flags("-Xmx256m").in(folder);
  }

  private static String rawText(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1);
  }
}
