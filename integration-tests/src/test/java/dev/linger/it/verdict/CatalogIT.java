package dev.linger.it.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.it.catalog.Case;
import dev.linger.it.catalog.Catalog;
import dev.linger.it.catalog.Trial;
import dev.linger.it.harness.Jdk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The shared programs, with default options. {@code ./benchmark leaks} repeats them many times. */
@Execution(ExecutionMode.CONCURRENT)
class CatalogIT {
  private static final List<String> BASIC =
      List.of("WebShop", "LruCache", "Compressors", "Redeploys-fixed");
  private static final List<String> FURTHER =
      List.of(
          "Redeploys",
          "TwoLeaks",
          "Registries",
          "LateOutage",
          "TraceContext",
          "ReleasedBatches",
          "PromotedGarbage",
          "ForgottenPools",
          "UnsafeBlocks",
          "NettyBuffers-pooled-shaded",
          "NettyBuffers-adaptive-4.2-fixed");

  @TempDir Path folder;

  static Stream<Arguments> basic() {
    return dealtOutAmongJdks(BASIC);
  }

  static Stream<Arguments> further() {
    return dealtOutAmongJdks(FURTHER);
  }

  private static Stream<Arguments> dealtOutAmongJdks(List<String> names) {
    List<Jdk> jdks = Jdk.all();
    return IntStream.range(0, names.size())
        .mapToObj(i -> Arguments.of(Catalog.named(names.get(i)), jdks.get(i % jdks.size())));
  }

  static Stream<Arguments> all() {
    return Catalog.all().stream()
        .flatMap(
            subject ->
                Jdk.all().stream().filter(subject::runsOn).map(jdk -> Arguments.of(subject, jdk)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("basic")
  void theVerdictStackHolderSizeAndRateAreRight(Case subject, Jdk jdk) {
    Trial trial = Trial.run(subject, jdk, folder.resolve("case.jfr"), List.of(), List.of());
    assertThat(trial.faults()).as("%s", trial).isEmpty();
  }

  @Tag("ci")
  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("further")
  void soTheyAreForFurtherCases(Case subject, Jdk jdk) {
    theVerdictStackHolderSizeAndRateAreRight(subject, jdk);
  }

  @Tag("slow")
  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("all")
  void soTheyAreForEveryCaseOnEveryJdk(Case subject, Jdk jdk) {
    theVerdictStackHolderSizeAndRateAreRight(subject, jdk);
  }
}
