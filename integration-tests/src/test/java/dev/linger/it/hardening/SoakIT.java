package dev.linger.it.hardening;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import dev.linger.programs.hardening.HealthyService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * A healthy service under periodic dumps, for {@code -Dlinger.soak.minutes}, by default 30. The
 * first third is warm-up; the last third must be no larger than the second.
 */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class SoakIT extends WithHost {
  private static final int THIRD = 5;
  private static final Duration LENGTH =
      Duration.ofMinutes(Long.getLong("linger.soak.minutes", 30));

  /** Sizes in KB. {@code unsafe} is the memory that Java code, so also the agent, has asked for. */
  private record State(
      long heap, long unsafe, long resident, long threads, long file, String verdict) {}

  @Test
  void nothingGrowsAndTheVerdictIsNeverLeak() throws Exception {
    Jdk jdk = Jdk.newest();
    Duration step = LENGTH.dividedBy(3 * THIRD);
    Jvm jvm =
        host.plain(jdk, HealthyService.class)
            .agent("file=" + host.recording(), "dump-every=" + step.dividedBy(2).toMillis() + "ms")
            .flags(
                "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:NativeMemoryTracking=summary")
            .libraries("jackson-*", "h2", "tomcat-*", "netty-*");
    List<State> states = new ArrayList<>();
    try (Child service = jvm.start()) {
      awaitFirstDump(service);
      Thread.sleep(step.multipliedBy(THIRD).toMillis());
      while (states.size() < 2 * THIRD) {
        Thread.sleep(step.toMillis());
        states.add(observe(jdk, service));
        System.out.println(states.get(states.size() - 1));
      }
      Host.assertOnlyAgentSpoke(service.kill(), 2);
    }

    assertThat(states).extracting(State::verdict).doesNotContain("leak").contains("healthy");
    assertThat(states).allMatch(state -> state.threads() > 0);
    assertFlat(states, "the agent's threads", State::threads, 0);
    assertFlat(states, "live heap", State::heap, 1 << 10);
    assertFlat(states, "native memory", State::unsafe, 1 << 10);
    // The JIT and malloc's arenas move this by several megabytes.
    assertFlat(states, "resident size", State::resident, 24 << 10);
    assertFlat(states, "file size", State::file, states.get(0).file() / 4);
  }

  private void awaitFirstDump(Child service) throws InterruptedException {
    for (int seconds = 0; !Files.exists(host.recording()); seconds++) {
      if (!service.isAlive() || seconds > LENGTH.toSeconds()) {
        throw new AssertionError("no periodic dump from " + service.kill());
      }
      Thread.sleep(1_000);
    }
  }

  private State observe(Jdk jdk, Child service) throws IOException {
    // Before the service collects: a real one gets no such help with its verdict.
    Path copy = Files.copy(host.recording(), host.folder().resolve("copy.jfr"), REPLACE_EXISTING);
    service.send("");
    String[] figures = service.await("state=").split(" ", -1);
    String tracked = jdk.run("jcmd", service.pid(), "VM.native_memory").orFail().out();
    String status = Files.readString(Path.of("/proc/" + service.pid() + "/status"));
    return new State(
        Long.parseLong(figures[0]) >> 10,
        numberAfter("Other \\(reserved=", tracked),
        numberAfter("VmRSS:\\s+", status),
        Long.parseLong(figures[1]),
        Files.size(copy) >> 10,
        Report.of(copy).verdict());
  }

  private static long numberAfter(String prefix, String text) {
    Matcher matcher = Pattern.compile(prefix + "(\\d+)").matcher(text);
    assertThat(matcher.find()).as("%s in %s", prefix, text).isTrue();
    return Long.parseLong(matcher.group(1));
  }

  /** Compares minima, since a dump that happens to be running adds to any one figure. */
  private static void assertFlat(
      List<State> states, String name, ToLongFunction<State> figure, long allowance) {
    long earlier = states.stream().limit(THIRD).mapToLong(figure).min().orElseThrow();
    long later = states.stream().skip(THIRD).mapToLong(figure).min().orElseThrow();
    assertThat(later).as("%s in %s", name, states).isLessThanOrEqualTo(earlier + allowance);
  }
}
