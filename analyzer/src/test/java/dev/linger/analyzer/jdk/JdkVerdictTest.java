package dev.linger.analyzer.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.judge.Verdict;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs of 100 seconds, with one sample and one collection in each. */
class JdkVerdictTest {
  private static final Site SITE = new Site(Category.HEAP, "byte[]", List.of("a.Cache.put:1"));
  private static final RootPath PATH =
      new RootPath(
          RootPath.Kind.STATIC,
          "",
          false,
          List.of(new Step("a.Cache", "ALL", Step.Role.STATIC, 1, false)));

  /** The samples from {@code reachedFrom} on have paths. */
  private static Assessment assess(int reachedFrom, IntToDoubleFunction megabytes) {
    Levels heap = new Levels();
    IntStream.rangeClosed(0, 100)
        .forEach(s -> heap.add(s * 1000L, Math.round(megabytes.applyAsDouble(s) * (1 << 20))));
    List<Survivor> samples =
        IntStream.range(0, 100)
            .mapToObj(s -> new Survivor(SITE, s >= reachedFrom ? PATH : null, s * 1000L, 0))
            .toList();
    return new JdkVerdict(samples, heap, new Levels(), 0, 100_000, -1).assess();
  }

  @Test
  void survivorsThatSpanTheRunOfAGrowingHeapAreALeakOfUnknownSize() {
    Assessment assessment = assess(0, second -> 20 + second);

    assertThat(assessment.suspects()).hasSize(1);
    assertThat(assessment.suspects().get(0).path()).isEqualTo(PATH);
    assertThat(assessment.suspects().get(0).liveBytes()).isEqualTo(-1);
  }

  @Test
  void withoutPathsTheEvidenceSaysThatLifeIsNotProven() {
    assertThat(assess(100, second -> 20 + second).suspects().get(0).detection().evidence())
        .anyMatch(line -> line.contains("No path or old collection proves"));
  }

  @Test
  void aHeapThatIsFlatOrHasFilledIsHealthyWhateverSurvives() {
    assertThat(assess(0, second -> 20 + second % 3).verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(assess(0, second -> Math.min(second, 40)).verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void aCacheWhoseOldEntriesAreUnreachableIsNoLeak() {
    assertThat(assess(70, second -> 20 + second).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void growthThatSlowsDownIsNoLeakWithoutProofOfLife() {
    assertThat(assess(100, second -> 10 * Math.sqrt(second)).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aSeriesOfAnyLengthStaysBoundedAndKeepsItsTrend() {
    Levels series = new Levels();
    IntStream.range(0, 100_000).forEach(i -> series.add(i * 10L, i));

    assertThat(series.points()).hasSizeLessThanOrEqualTo(2048);
    assertThat(series.points().floorEntry(500_000L).getValue()).isBetween(49_900L, 50_100L);
  }
}
