package dev.linger.it.hardening;

import static dev.linger.it.hardening.Host.tell;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hardening.Curious;
import dev.linger.programs.hardening.Obedient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The agent says nothing unasked, opens nothing, and gives nothing away. */
class QuietAndClosedIT extends WithHost {
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void nothingIsPrintedAndNoJdkWarns(Jdk jdk) {
    try (Child child = host.watched(jdk, Obedient.class).start()) {
      tell(child, "dump requested.jfr");
      Outcome outcome = child.finish();

      assertThat(outcome.out()).isEqualTo("witness=16384\ndone=ok\n");
      assertThat(outcome.err()).isEmpty();
    }
    host.assertSawWitness();
  }

  /** Surefire and many scripts read a JVM's standard output. */
  @Test
  void evenTheDebugLogStaysOffStandardOutput() {
    Outcome outcome = host.watched(Jdk.current(), Obedient.class, "log=debug").run();

    assertThat(outcome.out()).isEqualTo("witness=16384\n");
    assertThat(outcome.err()).startsWith("[linger] ");
  }

  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void theApplicationGainsNoAccessToTheJdksInternals(Jdk jdk) throws IOException {
    Outcome expected = host.plain(jdk, Curious.class).run().orFail();

    Outcome outcome = host.watched(jdk, Curious.class).arguments(visibleClasses()).run();

    assertThat(host.assertUnharmed(outcome).value("reachable"))
        .isEqualTo(expected.value("reachable"));
    assertThat(outcome.value("engine")).isEqualTo("dev.linger.engine");
    assertThat(outcome.value("opened")).isEqualTo("[]");
    assertThat(outcome.value("handedOut")).isEqualTo("[]");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theOnlyOpenPortIsTheApplicationsOwn() throws IOException {
    try (Child child = host.watched(Jdk.newest(), Obedient.class).start()) {
      int own = Integer.parseInt(tell(child, "listen"));
      tell(child, "dump requested.jfr");

      assertThat(portsOf(Path.of("/proc/" + child.pid()))).containsExactly(own);
    }
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void recordingsAreForTheirOwnerAloneEvenWhileTheyAreWritten() throws IOException {
    Path temporary = Files.createDirectory(host.folder().resolve("tmp"));
    Files.createFile(host.recording());
    Files.setPosixFilePermissions(host.recording(), PosixFilePermissions.fromString("rw-rw-rw-"));
    Jvm jvm = host.watched(Jdk.newest(), Obedient.class).flags("-Djava.io.tmpdir=" + temporary);
    Set<String> seen = new TreeSet<>();

    try (Child child = jvm.start()) {
      tell(child, "dump " + host.recording());
      tell(child, "keep-dumping " + host.recording());
      long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
      for (int halfWritten = 0; halfWritten < 3; ) {
        assertThat(deadline - System.nanoTime()).as("time to see a file half written").isPositive();
        for (Path file : Host.filesIn(host.folder())) {
          try {
            if (!file.equals(temporary)) {
              PosixFileAttributes found = Files.readAttributes(file, PosixFileAttributes.class);
              String permissions = PosixFilePermissions.toString(found.permissions());
              if (found.isDirectory()) {
                assertThat(permissions).as("the folder of a new file").isEqualTo("rwx------");
              } else {
                seen.add(permissions);
                halfWritten += file.equals(host.recording()) ? 0 : 1;
              }
            }
          } catch (NoSuchFileException e) {
            // It has just been moved into place.
          }
        }
      }
      child.finish();
    }
    assertThat(seen).containsExactly("rw-------");
    assertThat(temporary).isEmptyDirectory();
  }

  /** The user's own recording shows that this search finds such text where it is. */
  @Test
  void aRecordingHoldsNoSecretsEvenBesideOneThatDoes() {
    Outcome outcome =
        host.watched(Jdk.newest(), Obedient.class)
            .environment("TOKEN", "hush-environment")
            .environment("FIELD", "hush-field")
            .flags("-Dpassword=hush-property", "-XX:StartFlightRecording:filename=own.jfr")
            .arguments("hush-argument")
            .run();

    assertThat(outcome.status()).as("%s", outcome).isEqualTo(Obedient.STATUS);
    host.assertSawWitness();
    assertThat(bytesOf(host.recording()).contains("hush-")).as("a secret is there").isFalse();
    assertThat(Stream.of("hush-environment", "hush-property", "hush-argument"))
        .allMatch(bytesOf(host.folder().resolve("own.jfr"))::contains);
  }

  private static String bytesOf(Path file) {
    return contentOf(file.toFile(), ISO_8859_1);
  }

  /** The hooks under the names that they have at run time, and the agent's entry points. */
  private static Object[] visibleClasses() throws IOException {
    try (JarFile jar = new JarFile(Build.AGENT_JAR.toFile())) {
      return jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.matches("dev/linger/(hook/|agent/boot/)?[\\w$]+\\.class"))
          .map(name -> name.replace("dev/linger/hook/Hook", "java/lang/LingerHook"))
          .map(name -> name.replace(".class", "").replace('/', '.'))
          .toArray();
    }
  }

  private static List<Integer> portsOf(Path process) throws IOException {
    Set<String> descriptors = new HashSet<>();
    for (Path link : Host.filesIn(process.resolve("fd"))) {
      try {
        descriptors.add(Files.readSymbolicLink(link).toString());
      } catch (NoSuchFileException e) {
        // It has just been closed.
      }
    }
    List<Integer> ports = new ArrayList<>();
    for (Path table : Host.filesIn(process.resolve("net"))) {
      if (table.getFileName().toString().matches("(tcp|udp)6?")) {
        for (String line : Files.readAllLines(table)) {
          String[] fields = line.strip().split(" +", -1);
          if (descriptors.contains("socket:[" + fields[9] + "]")) {
            ports.add(Integer.parseInt(fields[1].substring(fields[1].indexOf(':') + 1), 16));
          }
        }
      }
    }
    return ports;
  }
}
