package dev.linger.it.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The verdict on real JVMs whose memory does not grow in a straight line. */
@ParameterizedClass
@MethodSource(Jdk.BY_TIER)
class ShapesIT {
  @Parameter Jdk jdk;
  @TempDir Path folder;

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "step, Partition.commits, 7.2",
    "bursts, Shapes.KEPT, 20.8",
    "stopped, Shapes.KEPT, 20.8"
  })
  void aLeakOfAnyShapeIsNamed(String shape, String holder, double megabytes) {
    run(shape).orFail();

    Report report = report();
    assertThat(report.suspects()).as("%s", report).hasSize(1);
    Report.Entry leak = report.suspects().get(0);
    assertThat(leak.json().path("holder").asText()).endsWith(holder);
    assertThat((double) leak.liveBytes()).isCloseTo(megabytes * 1e6, withinPercentage(25));
  }

  @Tag("slow")
  @Test
  void aThreadPoolThatFillsIsNoLeakAndLeavesNoTrace() {
    Outcome outcome = run("pool").orFail();

    Report report = report();
    assertThat(report.suspects()).as("%s", report).isEmpty();
    assertThat(report.json().path("earlierFindings")).isEmpty();
    assertThat(outcome.err()).isEmpty();
  }

  @Tag("ci")
  @Test
  void growthInTheWarmUpIsNoLeak() {
    run("stopped", "warmup=12s").orFail();

    assertThat(report().verdict()).isEqualTo("healthy");
  }

  @Test
  void oneAllocationThatExhaustsTheHeapIsNamed() {
    Outcome outcome = run("giant");

    assertThat(outcome.err()).contains("OutOfMemoryError");
    assertThat(outcome.out()).as("only the program's own line").hasLineCount(1);
    Report report = report();
    assertThat(report.verdict()).isEqualTo("inconclusive");
    assertThat(report.json().path("reasons").toString())
        .contains("A single allocation in " + Shapes.class.getName() + ".oneGiant");
  }

  @Tag("ci")
  @Test
  void aLeakThatFillsTheHeapInSecondsLeavesARecording() {
    assertThat(run("flood").err()).contains("OutOfMemoryError");

    Report report = report();
    assertThat(report.suspects())
        .as("%s", report)
        .singleElement()
        .matches(leak -> leak.heldBy("Shapes.KEPT"));
    assertThat(report.json().path("heap").path("complete").asBoolean())
        .as("the search at exit has not stood still: %s", report)
        .isTrue();
  }

  private Outcome run(String shape, String... options) {
    String all =
        String.join(",", Stream.concat(Stream.of("file=shape.jfr"), Stream.of(options)).toList());
    return Jvm.of(jdk, Shapes.class).agent(all).flags("-Xmx256m").arguments(shape).in(folder).run();
  }

  private Report report() {
    return Report.of(folder.resolve("shape.jfr"));
  }
}
