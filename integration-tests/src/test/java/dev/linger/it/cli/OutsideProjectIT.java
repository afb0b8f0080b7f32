package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.heap.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs a fresh clone of the last commit into a throw-away repository, and uses it. */
@Tag("slow")
class OutsideProjectIT {
  private static final List<String> MODULES = List.of("events", "agent", "analyzer", "junit");

  @TempDir static Path folder;
  private static Shell shell;
  private static List<String> maven;

  @BeforeAll
  static void install() throws IOException {
    shell = new Shell(folder);
    Path repository = Files.createDirectory(folder.resolve("repository"));
    maven = List.of("mvn", "-B", "-q", "-Dmaven.repo.local=" + repository);
    build("first", "install");
  }

  private static void build(String clone, String phase) {
    shell.run("git", "clone", "-q", Build.ROOT.toUri(), clone).orFail();
    new Shell(folder.resolve(clone))
        .run(maven, "-DskipTests", "-pl", String.join(",", MODULES), "-am", phase)
        .orFail();
  }

  @Test
  void everyArtifactHasSourcesAndJavadocAndBuildsTheSameAgain() throws IOException {
    build("second", "verify");
    assertThat(Archive.builtIn(folder.resolve("second")))
        .hasSameBinaryContentAs(Archive.builtIn(folder.resolve("first")));

    for (String module : MODULES) {
      for (String classifier : List.of("", "-sources", "-javadoc")) {
        assertThat(
                folder.resolve(
                    "repository/dev/linger/linger-%1$s/%2$s/linger-%1$s-%2$s%3$s.jar"
                        .formatted(module, Archive.VERSION, classifier)))
            .isNotEmptyFile();
      }
      Path again = folder.resolve("second").resolve(module).resolve("target");
      try (Stream<Path> files =
          Files.list(folder.resolve("first").resolve(module).resolve("target"))) {
        assertThat(files.filter(file -> file.toString().endsWith(".jar")))
            .hasSizeGreaterThanOrEqualTo(3)
            .allSatisfy(
                jar ->
                    assertThat(Files.mismatch(jar, again.resolve(jar.getFileName())))
                        .as("%s", jar)
                        .isEqualTo(-1));
      }
    }
  }

  @Test
  void theArchiveWorksOnceItsCloneIsGone() throws IOException {
    build("third", "package");
    Path home = Archive.unpack(Archive.builtIn(folder.resolve("third")), folder);
    shell.run("rm", "-r", "-f", "third").orFail();
    Path linger = home.resolve("bin/linger");

    List<String> leaking =
        Jvm.of(Jdk.newest(), Sessions.class).flags("-Xmx256m").arguments("leak").command();
    assertThat(shell.run(linger, "run", "file=run.jfr", "--", leaking).orFail().out())
        .contains("LEAK  Sessions.OPEN");
    assertThat(shell.run(linger, "report", "run.jfr").orFail().out())
        .startsWith("LEAK  Sessions.OPEN");
    try (Child child = Jvm.of(Jdk.newest(), Service.class).in(folder).start()) {
      child.await("ready");
      child.ask("heap");
      assertThat(shell.run(linger, "heap", child.pid()).orFail().out()).contains("Service.KEPT");
    }
  }

  @Test
  void aProjectUsesTheApiAndTheJunitModuleUnderPlainSurefire() throws IOException {
    Path project = folder.resolve("shop");
    Path tests = Files.createDirectories(project.resolve("src/test/java"));
    Path sample = Build.locationOf(OutsideProjectIT.class).resolve("outside-project");
    Files.copy(sample.resolve("pom.xml"), project.resolve("pom.xml"));
    Files.copy(sample.resolve("ShopTest.java"), tests.resolve("ShopTest.java"));

    for (Jdk jdk : Jdk.all()) {
      Outcome outcome =
          new Shell(project)
              .run(
                  "env",
                  "JAVA_HOME=" + jdk.home(),
                  maven,
                  "-Dlinger.version=" + Archive.VERSION,
                  "test");

      assertThat(outcome.out())
          .as("%s", outcome)
          .contains(
              "Tests run: 4, Failures: 1, Errors: 0", "static ShopTest.RECEIPTS", "ShopTest.leaks:")
          .doesNotContain("Corrupted");
    }
    try (Stream<Path> files = Files.walk(project)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".jfr"));
    }
  }
}
