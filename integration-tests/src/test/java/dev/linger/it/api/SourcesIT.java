package dev.linger.it.api;

import static dev.linger.it.api.Script.STOPPED;
import static dev.linger.it.api.Script.assertKept;
import static dev.linger.it.api.Script.dump;
import static dev.linger.it.api.Script.perform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Emission;
import dev.linger.events.Run;
import dev.linger.it.harness.AsyncProfilerLibrary;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Which source of samples runs, and what the recording says about that. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class SourcesIT {
  private static final String LIBRARY = "dev/linger/native/linux-amd64/liblinger.so";

  @TempDir Path folder;

  @Test
  void theJvmsSamplerIsTheDefaultRewritesFewClassesAndLeavesNoFile() throws IOException {
    Path unpacked = Files.createDirectory(folder.resolve("library"));

    Run run = sample(puppet().agent(Puppet.INTERVAL, "library-dir=" + unpacked)).run();

    assertThat(run.sampling().source()).isEqualTo(Run.Source.JVM);
    assertThat(run.sampling().instrumentedClasses()).isBetween(1L, 20L);
    assertThat(unpacked).isEmptyDirectory();
  }

  @Test
  void withNoLibraryForThePlatformHooksStandIn() throws IOException {
    Path jar = copyOfAgent();
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      Files.delete(zip.getPath(LIBRARY));
    }

    assertFellBack(
        puppet().flags("-javaagent:" + jar + "=" + Puppet.INTERVAL),
        "no native library for linux-amd64");
  }

  /** The loader refuses a damaged library as it refuses one in a noexec folder. */
  @Tag("ci")
  @Test
  void withALibraryThatDoesNotLoadHooksStandIn() throws IOException {
    Path jar = copyOfAgent();
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      byte[] library = Files.readAllBytes(zip.getPath(LIBRARY));
      // The header's field for the version of ELF.
      library[6] = 9;
      Files.write(zip.getPath(LIBRARY), library);
    }

    assertFellBack(puppet().flags("-javaagent:" + jar + "=" + Puppet.INTERVAL), "set library-dir");
  }

  @Tag("ci")
  @Test
  void whileAnotherProfilerHoldsTheSamplerHooksStandIn() throws IOException {
    assertFellBack(
        puppet().flags(otherProfiler()).agent(Puppet.INTERVAL), "another profiler holds");
  }

  @Tag("ci")
  @Test
  void whenTheJvmsSamplerIsDemandedAndCannotBeHadOneLineSaysWhy() {
    try (Child puppet =
        puppet().agent("sampler=jvm", "library-dir=" + folder.resolve("missing")).start()) {
      assertThat(puppet.ask("state")).isEqualTo(STOPPED);
      assertThat(puppet.finish().orFail().err())
          .hasLineCount(1)
          .contains("[linger] not started: sampler=jvm cannot be used", "does not exist");
    }
  }

  @Tag("ci")
  @Test
  void aLongIntervalOfAnEarlierStartLeavesNoThreadBlind() {
    try (Child puppet = puppet().agent("interval=1g").start()) {
      perform(puppet, "keepFirst", "keepFirst", "stop", "startWith " + Puppet.INTERVAL);
      // These two outlast the distance that the thread drew before, in all but one run in 10^8.
      perform(puppet, "keepSecond", "keepSecond", "keepThird");

      assertKept(dump(puppet, folder.resolve("dump.jfr")), "keepThird");
    }
  }

  @Tag("ci")
  @Test
  void aCollectionRightAfterAnAllocationCountsForItsSamples() {
    try (Child puppet = puppet().agent(Puppet.INTERVAL, "cutoff=0").start()) {
      perform(puppet, "keepFirst");

      assertKept(dump(puppet, folder.resolve("dump.jfr")), "keepFirst");
    }
  }

  @Tag("ci")
  @Test
  void stoppingGivesTheSamplerBack() throws IOException {
    try (Child puppet = puppet().agent(Puppet.INTERVAL).start()) {
      perform(puppet, "stop");
      Jdk.current()
          .run(
              "jcmd",
              puppet.pid(),
              "JVMTI.agent_load",
              AsyncProfilerLibrary.in(folder),
              "\"start,alloc=64k,quiet\"")
          .orFail();
      perform(puppet, "start");

      assertThat(dump(puppet, folder.resolve("dump.jfr")).run().sampling().reason())
          .contains("another profiler holds");
    }
  }

  private void assertFellBack(Jvm jvm, String reason) {
    Run run = sample(jvm).run();

    assertThat(run.sampling().source()).isEqualTo(Run.Source.BYTECODE);
    assertThat(run.sampling().reason()).contains(reason);
  }

  private Emission sample(Jvm jvm) {
    try (Child puppet = jvm.start()) {
      perform(puppet, "keepFirst");
      Emission emission = dump(puppet, folder.resolve("dump.jfr"));
      assertKept(emission, "keepFirst");
      return emission;
    }
  }

  private String otherProfiler() throws IOException {
    return "-agentpath:" + AsyncProfilerLibrary.in(folder) + "=start,alloc=512k,quiet";
  }

  private Path copyOfAgent() throws IOException {
    return Files.copy(Build.AGENT_JAR, folder.resolve("agent.jar"));
  }

  private Jvm puppet() {
    return Jvm.of(Jdk.current(), Puppet.class).flags("-Xmx256m").in(folder);
  }
}
