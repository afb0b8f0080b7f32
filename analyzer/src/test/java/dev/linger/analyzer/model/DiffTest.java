package dev.linger.analyzer.model;

import static dev.linger.analyzer.Recorded.healthy;
import static dev.linger.analyzer.Recorded.leaking;
import static dev.linger.analyzer.Recorded.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.model.Change.Trend;
import dev.linger.events.Category;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Estimate;
import dev.linger.events.verdict.judge.Verdict;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DiffTest {
  private static Site site(String method, int line) {
    return new Site(Category.HEAP, "byte[]", List.of("com.shop.Cache." + method + ":" + line));
  }

  private static Report cache(int line, int samples) {
    return report(
        new Recorded("a", 60_000).settled(site("fill", line), "com.shop.Cache.ALL", samples));
  }

  @Test
  void aLeakAppearsAndVanishes() {
    Report good = report(healthy("a"));
    Report bad = report(leaking("b"));

    assertThat(Diff.of(good, bad).suspects())
        .extracting(Change::trend)
        .containsExactly(Trend.APPEARED);
    assertThat(Diff.of(bad, good).suspects())
        .extracting(Change::trend)
        .containsExactly(Trend.VANISHED);
    assertThat(Diff.of(bad, bad).suspects())
        .extracting(Change::trend)
        .containsExactly(Trend.UNCHANGED);
  }

  @Test
  void aSiteIsMatchedAcrossChangedLineNumbers() {
    assertThat(Diff.of(cache(10, 100), cache(99, 200)).sites())
        .extracting(Change::trend)
        .containsExactly(Trend.GREW);
    assertThat(Diff.of(cache(10, 200), cache(99, 100)).sites())
        .extracting(Change::bytes)
        .containsExactly(-100L * Recorded.SAMPLE_WEIGHT);
    assertThat(Diff.of(cache(10, 100), cache(99, 110)).sites()).isEmpty();
  }

  @Test
  void twoSamplingsOfTheSameHeapRarelyShowAnyChange() {
    Random random = new Random(1);
    int falseAlarms = 0;
    for (int trial = 0; trial < 60; trial++) {
      falseAlarms += Diff.of(sampling(random), sampling(random)).sites().isEmpty() ? 0 : 1;
    }
    assertThat(falseAlarms).isLessThanOrEqualTo(3);
  }

  /** A hundred sites, from one that is rarely sampled to one with fifty samples. */
  private static Report sampling(Random random) {
    Recorded jvm = new Recorded("a", 1_000);
    for (int site = 1; site <= 100; site++) {
      int samples = 0;
      for (double at = random.nextExponential(); at < site / 2.0; at += random.nextExponential()) {
        samples++;
      }
      jvm.settled(site("m" + site, 1), "com.shop.Cache.ALL", samples);
    }
    return report(jvm);
  }

  @Test
  void anInconclusiveRunIsNoProofOfAFix() {
    Diff diff = Diff.of(report(leaking("a")), report(new Recorded("b", 1_000)));

    assertThat(diff.suspects()).extracting(Change::trend).containsExactly(Trend.UNKNOWN);
    assertThat(diff.notes()).anyMatch(note -> note.contains("not shown to be fixed"));
  }

  @Test
  void aLeakThatTheLaterRunMeasuresAndLeavesUndecidedHasNotVanished() {
    Report slower =
        report(new Recorded("b", 600_000).growing(Recorded.SESSIONS, "com.shop.Sessions.OPEN", 60));

    assertThat(slower.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(Diff.of(report(leaking("a")), slower).suspects())
        .singleElement()
        .returns(Trend.SHRANK, Change::trend)
        .returns(60L * Recorded.SAMPLE_WEIGHT, change -> change.after().bytes());
  }

  @Test
  void anIntervalGivesBackItsVariance() {
    assertThat(Size.of(new Estimate(300_000, 3e10)).variance())
        .isCloseTo(3e10, withinPercentage(0.1));
  }
}
