package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Outcome;
import dev.linger.programs.hardening.PlainLeak;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A JDK class whose initialiser runs out of memory is lost to the application too. */
@Tag("ci")
class WarmUpIT extends WithHost {
  /** The JVM's line for a class with an initialiser. Hidden classes belong to their maker alone. */
  private static final Pattern INITIALISER =
      Pattern.compile(
          "Initializing '((?:java|javax|jdk|sun|com/sun|dev/linger/agent)/[^'+]+)' \\(0x");

  /** A call site that fails to link can stay broken in the same way. */
  private static final Pattern JDK_LAMBDA =
      Pattern.compile("Initializing '((?:java|javax|jdk|sun|com/sun)/[^']+\\$\\$Lambda)");

  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void onceMainRunsInASmallHeapLingerRunsNoInitialiserAndLinksNoLambda(Jdk jdk) throws IOException {
    Outcome outcome =
        host.plain(jdk, PlainLeak.class)
            .agent("file=" + host.recording())
            .flags("-Xmx64m", "-Xlog:class+init:file=init.log::filecount=0")
            .run();

    assertThat(outcome.orFail().err()).contains("[linger] leak of ");
    assertThat(host.folder().resolve("linger-pressure.jfr")).exists();
    List<String> log = Files.readAllLines(host.folder().resolve("init.log"));
    List<String> whileLeaking =
        log.stream()
            .dropWhile(line -> !line.contains("PlainLeak$Start'"))
            .takeWhile(line -> !line.contains("PlainLeak$End'"))
            .toList();
    assertThat(whileLeaking).isNotEmpty();
    assertThat(classes(INITIALISER, log))
        .anyMatch(name -> name.startsWith("java/"))
        .anyMatch(name -> name.startsWith("dev/linger/agent/"));
    assertThat(classes(JDK_LAMBDA, log)).isNotEmpty();
    assertThat(classes(INITIALISER, whileLeaking)).isEmpty();
    assertThat(classes(JDK_LAMBDA, whileLeaking)).isEmpty();
  }

  private static List<String> classes(Pattern pattern, List<String> log) {
    return log.stream()
        .map(pattern::matcher)
        .filter(Matcher::find)
        .map(line -> line.group(1))
        .toList();
  }
}
