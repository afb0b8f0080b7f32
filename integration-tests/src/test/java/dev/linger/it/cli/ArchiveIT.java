package dev.linger.it.cli;

import static dev.linger.it.cli.Shell.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked into a folder with spaces and started through links. */
class ArchiveIT {
  @TempDir static Path folder;
  private static Shell shell;
  private static Path home;

  @BeforeAll
  static void install() throws IOException {
    shell = new Shell(folder);
    home =
        Archive.unpack(
            Archive.builtIn(Build.ROOT), Files.createDirectory(folder.resolve("my tools")));
    Path links = Files.createDirectory(folder.resolve("links"));
    Files.createSymbolicLink(
        links.resolve("relative"), links.relativize(home.resolve("bin/linger")));
    Files.createSymbolicLink(folder.resolve("linger"), links.resolve("relative"));
  }

  @Test
  void theLauncherTakesJavaHomeAndElseThePath() {
    String path = "PATH=" + Jdk.current().tool("java").getParent() + ":" + System.getenv("PATH");
    assertThat(shell.run("env", "-u", "JAVA_HOME", path, "./linger", "--version").orFail().out())
        .isEqualTo("linger " + Archive.VERSION + "\n");
    assertThat(
            shell
                .run(
                    "env",
                    "JAVA_HOME=" + Jdk.newest().home(),
                    path,
                    "LINGER_JAVA_OPTS=-Xmx64m -XshowSettings:properties",
                    "./linger",
                    "--version")
                .orFail()
                .err())
        .contains("java.specification.version = " + Jdk.newest().feature());
    assertRefused(shell.run("env", "JAVA_HOME=" + folder, "./linger", "--version"), "JAVA_HOME");
  }

  @Test
  void argumentsArriveWhole() {
    assertRefused(shell.run("./linger", "report", "no such *.jfr"), "no such *.jfr");
  }

  @Test
  void bashCompletesCommandsAndOptions() {
    String script =
        """
        source <(./linger completion)
        ask() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_linger; echo "${COMPREPLY[@]}"; }
        ask linger rep
        ask linger heap --exa
        """;
    assertThat(shell.run("bash", "-c", script).orFail().out()).isEqualTo("report\n--examples\n");
  }

  @Test
  void itHasBothJarsAndEachLicenceThatTheNoticesName() throws IOException {
    assertThat(home.resolve("lib/linger-agent.jar")).hasSameBinaryContentAs(Build.AGENT_JAR);
    assertThat(home.resolve("lib/linger.jar")).hasSameBinaryContentAs(Build.CLI_JAR);
    assertThat(matches("`([\\w-]+/[\\w.]+)`", home.resolve("THIRD-PARTY-NOTICES.md")))
        .hasSizeGreaterThan(5)
        .allSatisfy(name -> assertThat(home.resolve("licenses").resolve(name)).isNotEmptyFile());
  }

  @Test
  void theManualNamesThisVersion() throws IOException {
    for (String page : List.of("README.md", "docs/monitoring.md", "docs/tests-and-ci.md")) {
      assertThat(matches("(?:linger-|<version>)(\\d+\\.\\d+\\.\\d+)", home.resolve(page)))
          .as(page)
          .containsOnly(Archive.VERSION);
    }
  }

  private static List<String> matches(String pattern, Path file) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
