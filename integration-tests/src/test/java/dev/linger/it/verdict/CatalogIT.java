package dev.linger.it.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.bench.leaks.Case;
import dev.linger.bench.leaks.Catalog;
import dev.linger.bench.leaks.Trial;
import dev.linger.it.harness.Jdk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The shared programs, with default options. {@code ./benchmark leaks} repeats them many times. */
class CatalogIT {
  private static final List<String> QUICK =
      List.of(
          "WebShop",
          "TwoLeaks",
          "LateOutage",
          "TraceContext",
          "Redeploys",
          "Redeploys-fixed",
          "WorkerLocal",
          "LruCache",
          "ReleasedBatches",
          "PromotedGarbage",
          "Compressors",
          "UnsafeBlocks",
          "ForgottenPools",
          "NettyBuffers-pooled-shaded",
          "NettyBuffers-adaptive-4.2-fixed");

  @TempDir Path folder;

  /** The quick cases, dealt out among the JDKs. */
  static Stream<Arguments> quick() {
    List<Jdk> jdks = Jdk.all();
    return IntStream.range(0, QUICK.size())
        .mapToObj(i -> Arguments.of(Catalog.named(QUICK.get(i)), jdks.get(i % jdks.size())));
  }

  static Stream<Arguments> all() {
    return Catalog.all().stream()
        .flatMap(
            subject ->
                Jdk.all().stream().filter(subject::runsOn).map(jdk -> Arguments.of(subject, jdk)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("quick")
  void theVerdictStackHolderSizeAndRateAreRight(Case subject, Jdk jdk) {
    Trial trial = Trial.run(subject, jdk, folder.resolve("case.jfr"), List.of(), List.of());
    assertThat(trial.faults()).as("%s", trial).isEmpty();
  }

  @Tag("slow")
  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("all")
  void soTheyAreForEveryCaseOnEveryJdk(Case subject, Jdk jdk) {
    theVerdictStackHolderSizeAndRateAreRight(subject, jdk);
  }
}
