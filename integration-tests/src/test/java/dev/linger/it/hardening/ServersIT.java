package dev.linger.it.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import dev.linger.programs.hardening.Redeploys;
import dev.linger.programs.hardening.Shop;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whole servers, with the agent's default options. */
class ServersIT extends WithHost {
  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void aSpringBootServiceAnswersAndItsLeakIsFound(Jdk jdk) {
    Path[] classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .toArray(Path[]::new);

    Outcome outcome = server(jdk, Shop.class).classPath(classPath).run().orFail();

    assertThat(outcome.out()).isEqualTo("answer={\"visits\":1500}\n");
    Host.assertOnlyAgentSpoke(outcome, 2);
    assertThat(Report.of(host.recording()).suspects())
        .singleElement()
        .matches(leak -> leak.madeAt("Shop.visit") && leak.heldBy("Shop.visits"));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource(Jdk.ALL)
  void fiftyRedeploymentsFreeAllTheirLoaders(Jdk jdk) {
    Outcome outcome = server(jdk, Redeploys.class).arguments(false).run().orFail();

    assertThat(outcome.number("loaders")).isZero();
    assertThat(outcome.err()).isEmpty();
    assertThat(Report.of(host.recording()).suspects()).isEmpty();
  }

  @Tag("ci")
  @ParameterizedTest
  @MethodSource(Jdk.BY_TIER)
  void anApplicationThatPinsItsLoaderIsNamed(Jdk jdk) {
    Outcome outcome = server(jdk, Redeploys.class).arguments(true).run().orFail();

    assertThat(outcome.number("loaders")).isEqualTo(50);
    assertThat(Report.of(host.folder().resolve("redeployed.jfr")).suspects())
        .singleElement()
        .matches(leak -> leak.heldBy("Redeploys.LISTENERS") && leak.heldBy("Storefront"));
  }

  private Jvm server(Jdk jdk, Class<?> program) {
    return host.plain(jdk, program)
        .flags("-Xmx256m", "-Djava.io.tmpdir=" + host.folder())
        .libraries("tomcat-*")
        .agent("file=" + host.recording());
  }
}
