package dev.linger.it.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.explain.Facts;
import dev.linger.analyzer.explain.KnownCause;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.events.Holder;
import dev.linger.events.OwnCode;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.ShopService;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each entry of the catalogue has a program that it matches, and a near miss that none matches. */
@Tag("ci")
class KnownCausesIT {
  private static final List<String> LIBRARIES =
      List.of(
          "tomcat-*",
          "caffeine",
          "netty-*",
          "rocksdbjni-*",
          "zstd-jni",
          "sqlite-jdbc",
          "aviator",
          "pekko-*",
          "scala-library",
          "config");

  @TempDir Path folder;

  @Test
  void eachMistakeMatchesItsEntry() {
    assertThat(causes(/* near= */ false).keySet())
        .containsExactlyInAnyOrderElementsOf(
            KnownCause.CATALOGUE.stream().map(KnownCause::id).toList());
  }

  @Test
  void noNearMissMatchesAny() {
    assertThat(causes(/* near= */ true)).isEmpty();
  }

  /** By id, what matched. */
  private Map<String, String> causes(boolean near) {
    assumeTrue(Jdk.newest().feature() >= 22, "needs JDK 22 or later");
    try (Child export =
        ShopService.jvm(Jdk.current(), "Export")
            .flags("-XX:TieredStopAtLevel=1")
            .agent("file=export.jfr")
            .arguments(near)
            .in(folder)
            .start()) {
      Jvm.of(Jdk.newest(), Mistakes.class)
          .flags("-Xmx512m", "-XX:TieredStopAtLevel=1")
          .agent("file=mistakes.jfr")
          .libraries(LIBRARIES.toArray(String[]::new))
          .arguments(near, Build.libraries("h2").get(0))
          .in(folder)
          .run()
          .orFail();
      export.finish().orFail();
    }
    Map<String, String> causes = new TreeMap<>();
    for (String file : List.of("export.jfr", "mistakes.jfr")) {
      Instance jvm = Instance.of(file, Emissions.lastIn(folder.resolve(file)));
      assertThat(jvm.explanation().breakdowns()).isNotEmpty();
      for (Holder holder : jvm.holders()) {
        Answers.of(jvm, holder).cause().ifPresent(cause -> causes.put(cause.id(), holder.name()));
      }
      for (LiveSite site : jvm.sites()) {
        if (isLarge(site)) {
          KnownCause.of(facts(jvm, site))
              .ifPresent(cause -> causes.putIfAbsent(cause.id(), site.toString()));
        }
      }
    }
    return causes;
  }

  /** One sample of a class can stand for dozens, and one site makes a few proxies at start-up. */
  private static boolean isLarge(LiveSite site) {
    return switch (site.site().category()) {
      case HEAP -> site.live().bytes() >= 2 << 20;
      case CLASSES -> site.samples() >= 16;
      default -> site.live().bytes() >= 2 << 20 || site.objects() >= 30;
    };
  }

  /** What a suspect would have that consisted of one site. */
  private static Facts facts(Instance jvm, LiveSite site) {
    Facts facts = new Facts().site(site.site(), new OwnCode(jvm.run().packages()));
    if (site.path() != null) {
      String holder = site.path().holder();
      facts.path(holder, site.path());
      facts.threads(
          jvm.explanation().threads().stream().filter(set -> set.holder().equals(holder)).toList());
    }
    return facts;
  }
}
