package dev.linger.it.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Outcome;
import dev.linger.it.harness.Report;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A hook point that was switched off for making only garbage is still caught when it leaks. */
@Tag("ci")
class QuietPointIT {
  @TempDir Path folder;

  @Test
  void aQuietPointThatStartsToKeepEverythingIsFound() {
    assertFound(Jdk.current(), 20, 1, 15);
  }

  @Tag("slow")
  @Test
  void aQuietPointThatStartsToKeepOneInAThousandIsFound() {
    assertFound(Jdk.newest(), 20, 1_000, 15);
  }

  @Tag("slow")
  @Test
  void andIsNotLostAgainWhileItGoesOn() {
    assertFound(Jdk.newest(), 20, 1_000, 40);
  }

  static Stream<Arguments> everyJdkAndShare() {
    return Jdk.all().stream()
        .flatMap(jdk -> Stream.of(Arguments.of(jdk, 1), Arguments.of(jdk, 1_000)));
  }

  @Tag("slow")
  @Execution(ExecutionMode.CONCURRENT)
  @ParameterizedTest(name = "{0}, keeping one in {1}")
  @MethodSource("everyJdkAndShare")
  void soItIsAfterMinutesOfGarbage(Jdk jdk, int keepOneIn) {
    assertFound(jdk, 180, keepOneIn, 15);
  }

  private void assertFound(Jdk jdk, int secondsOfGarbage, int keepOneIn, int secondsOfLeak) {
    Outcome outcome =
        Jvm.of(jdk, HotPoint.class)
            .agent("sampler=bytecode")
            .flags("-Xmx256m")
            .arguments(secondsOfGarbage, keepOneIn, secondsOfLeak)
            .timeout(Duration.ofSeconds(300 + 3L * secondsOfGarbage))
            .in(folder)
            .run()
            .orFail();
    assertThat(Emissions.lastIn(folder.resolve("quiet.jfr")).run().sampling().quietSwitches())
        .isPositive();
    assertThat(outcome.number("leastAllocatedPerStep"))
        .as("the JIT removes the allocation, so this very point went quiet")
        .isLessThan(HotPoint.GARBAGE_PER_STEP * HotPoint.QUOTE_BYTES / 10);

    Report report = Report.of(folder.resolve("leaking.jfr"));
    assertThat(report.suspects())
        .as("%s", report)
        .singleElement()
        .matches(suspect -> suspect.madeAt("HotPoint.price") && suspect.heldBy("HotPoint.KEPT"));
    Report.Entry suspect = report.suspects().get(0);
    long leaked = outcome.number("leakedBytes");
    assertThat(suspect.liveBytes())
        .as("counted, although the point was quiet when the leak began")
        .isCloseTo(leaked, withinPercentage(10));
  }
}
