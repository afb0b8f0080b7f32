package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.it.harness.Build;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import dev.linger.it.harness.Tier;
import dev.linger.programs.hardening.Hoarder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The verdict, the size and the holder do not depend on how the JVM is set up. */
@Tag("ci")
class EverywhereIT extends WithHost {
  private static final List<String> COLLECTORS =
      List.of(
          "-XX:+UseG1GC",
          "-XX:+UseParallelGC",
          "-XX:+UseSerialGC",
          "-XX:+UseZGC",
          "-XX:+UseShenandoahGC");

  private static final List<String> SETTINGS =
      List.of(
          "-XX:-UseCompressedOops",
          "-XX:-UseCompressedOops -XX:-UseCompressedClassPointers",
          "-Xshare:off",
          "-XX:+DisableExplicitGC",
          "-XX:+DisableExplicitGC -XX:+UseZGC",
          "-XX:+ExplicitGCInvokesConcurrent");

  /** {@code HolderSizesIT} runs G1 and Parallel in every tier that runs this. */
  static List<String> collectors() {
    return Tier.current() == Tier.SLOW
        ? COLLECTORS
        : List.of("-XX:+UseSerialGC", "-XX:+UseZGC", "-XX:+UseShenandoahGC");
  }

  static List<Arguments> theRest() {
    List<Arguments> cases = new ArrayList<>();
    for (Jdk jdk : Jdk.all()) {
      List<String> flags = new ArrayList<>(SETTINGS);
      if (!jdk.equals(Jdk.newest())) {
        flags.addAll(COLLECTORS);
      }
      if (jdk.feature() == 21) {
        flags.add("-XX:+UseZGC -XX:+ZGenerational");
      }
      if (jdk.feature() >= 25) {
        flags.add("-XX:+UseCompactObjectHeaders");
        flags.add("-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational");
      }
      flags.forEach(each -> cases.add(Arguments.of(jdk, each)));
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("collectors")
  void findsTheLeakWithEachCollectorOfTheNewestJdk(String collector) {
    findsTheLeakOnEveryJdkWithEverySetting(Jdk.newest(), collector);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("theRest")
  void findsTheLeakOnEveryJdkWithEverySetting(Jdk jdk, String flags) {
    Outcome probe = jdk.run("java", (Object[]) (flags + " --version").split(" "));
    assumeTrue(probe.status() == 0, probe::err);

    Outcome outcome = run(Jvm.of(jdk, Hoarder.class).flags(flags.split(" ")));

    // What the JVM says about the flags themselves, it says without the agent too.
    assertThat(outcome.err().lines().filter(line -> !probe.err().contains(line)))
        .allMatch(line -> line.startsWith("[linger] "));
    assertFoundTheLeak(outcome);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void findsTheLeakInANamedModule(Jdk jdk) throws IOException {
    Path module = host.folder().resolve("module");
    String file = Hoarder.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(module.resolve(file).getParent());
    Files.copy(Build.locationOf(Hoarder.class).resolve(file), module.resolve(file));
    Path descriptor = Files.writeString(module.resolve("module-info.java"), "module hoarder {}");
    jdk.run("javac", "-d", module, descriptor).orFail();

    Jvm jvm = Jvm.of(jdk, "--module=hoarder/" + Hoarder.class.getName());

    assertFoundTheLeak(run(jvm.flags("--module-path=" + module)));
  }

  static Stream<Arguments> images() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of("", ",java.management", ",jdk.management", ",jdk.jfr")
                    .map(more -> Arguments.of(jdk, "java.instrument" + more)));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("images")
  void anImageThatLacksAModuleRunsTheApplicationAndNamesTheModule(Jdk jdk, String modules) {
    Outcome outcome = runInImage(jdk, modules);

    assertThat(host.recording()).doesNotExist();
    Host.assertOnlyAgentSpoke(outcome, 1);
    assertThat(outcome.err()).containsPattern("\\b(java|jdk)\\.(management|jfr)\\b");
    assertThat(outcome.err()).doesNotContain("Exception", "Error");
    assertThat(outcome.number("kept")).isPositive();
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void findsTheLeakInAnImageOfOnlyTheModulesThatItNeeds(Jdk jdk) {
    Outcome outcome = runInImage(jdk, "java.instrument,jdk.management,jdk.jfr");

    Host.assertOnlyAgentSpoke(outcome, 3);
    assertFoundTheLeak(outcome);
  }

  private Outcome runInImage(Jdk jdk, String modules) {
    Path image = host.folder().resolve("image");
    Outcome link = jdk.run("jlink", "--add-modules", modules, "--output", image);
    assumeTrue(link.status() == 0, link::toString);
    return run(Jvm.of(new Jdk(jdk.feature(), image), Hoarder.class));
  }

  private Outcome run(Jvm jvm) {
    return jvm.in(host.folder()).flags("-Xmx256m").agent("file=" + host.recording()).run().orFail();
  }

  private void assertFoundTheLeak(Outcome outcome) {
    Report report = Report.of(host.recording());
    assertThat(report.verdict()).as("%s", report.json().path("reasons")).isEqualTo("leak");
    assertThat(report.suspects()).hasSize(1);
    Report.Entry leak = report.suspects().get(0);
    assertThat(leak.type()).isEqualTo("byte[]");
    assertThat(leak.stack().get(0)).contains("Hoarder.hoard");
    assertThat(leak.rootPath()).contains("static " + Hoarder.class.getName() + ".KEPT");
    // Three times the 95% interval's half is six standard deviations. Headers differ by under 2%.
    long kept = outcome.number("kept");
    long half = (leak.liveBytesHigh() - leak.liveBytesLow()) / 2;
    assertThat(half).isLessThan(kept / 4);
    assertThat(leak.liveBytes()).isCloseTo(kept, within(3 * half + kept / 50));
  }
}
