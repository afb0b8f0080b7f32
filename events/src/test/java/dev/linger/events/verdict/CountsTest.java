package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.MB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Emission;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.judge.Findings;
import dev.linger.events.verdict.judge.Verdict;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short runs with so few samples that the verdict has to rest on what was counted. */
class CountsTest {
  private static final double COARSE = 64 * MB;

  @Test
  void twoSearchesShowThatAHolderHasGrownAndNotHow() {
    Assessment assessment =
        new Simulation(1, 35)
            .searchedAt(2, 35)
            .holder("LEAK", COARSE, t -> MB, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).singleElement().asString().contains("LEAK", "Run for another");
  }

  @Test
  void entryCountsBetweenThemShowALeakAtItsSize() {
    Assessment assessment =
        new Simulation(1, 35)
            .searchedAt(2, 35)
            .holder("LEAK", COARSE, t -> MB, (t, r) -> FOREVER)
            .entriesCounted(1000, t -> t * MB)
            .assess();

    assertThat(assessment.suspects())
        .singleElement()
        .satisfies(
            leak -> assertThat((double) leak.liveBytes()).isCloseTo(35 * MB, withinPercentage(10)));
  }

  @Test
  void growthThatSlowsIsALeakIfItsEntriesKeepTheirPace() {
    DoubleUnaryOperator pace = t -> MB * (1 - t / 60);

    assertThat(slowing(pace).entriesCounted(1000, t -> t * MB).assess().verdict())
        .isEqualTo(Verdict.LEAK);
    assertThat(
            slowing(pace)
                .entriesCounted(1000, t -> t * pace.applyAsDouble(t / 2))
                .assess()
                .verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void growthThatSlowsIsALeakIfThereIsNoRoomToLevelOff() {
    DoubleUnaryOperator pace = t -> MB * (1 - t / 60);

    // A simulated heap is empty after each collection, so its limit is the room that is left.
    assertThat(slowing(pace).maxHeap(3 * MB).assess().verdict()).isEqualTo(Verdict.LEAK);
    assertThat(slowing(pace).maxHeap(256 * MB).assess().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  private static Simulation slowing(DoubleUnaryOperator pace) {
    return new Simulation(1, 35).searchedEvery(2).holder("MAP", COARSE, pace, (t, r) -> FOREVER);
  }

  @Test
  void entryCountsShowABatchThatSearchesSeeALittleFullerEachTime() {
    assertThat(batch().entriesCounted(1000, t -> t % 10 * 3 * MB).assess().verdict())
        .isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void theyDoSoEvenIfTheSearchesWereTooSlowToAgreeWithThem() {
    assertThat(batch().entriesCounted(1000, t -> (t * 7 + 3) % 10 * 3 * MB).assess().verdict())
        .isNotEqualTo(Verdict.LEAK);
  }

  @Test
  void oneSearchThatAReleaseCrossedDoesNotMakeEveryReleaseSmall() {
    Emission emission =
        new Simulation(1, 31)
            .searchedAt(13, 22, 31)
            .holder("BATCH", COARSE, t -> 3 * MB, (t, r) -> 10 - t % 10)
            .miscounting(1, 0.1)
            .entriesCounted(1000, t -> t % 10 * 3 * MB)
            .emission();

    assertThat(new Findings(emission).all().get(0).series().surelyReleasedSince(0))
        .isCloseTo(27 * MB, withinPercentage(10));
  }

  private static Simulation batch() {
    return new Simulation(1, 55)
        .searchedAt(11, 22, 33, 44, 55)
        .holder("BATCH", COARSE, t -> 3 * MB, (t, r) -> 10 - t % 10);
  }

  @Test
  void workingDataThatAHolderHadBeforeItsLeakIsNoPartOfTheSize() {
    Assessment assessment =
        new Simulation(1, 120)
            .searchedEvery(2)
            .holder(
                "MAP",
                MB / 16,
                t -> t < 80 ? MB : 2 * MB,
                (t, r) -> t >= 80 && r < 0.5 ? FOREVER : 10)
            .assess();

    assertThat((double) assessment.suspects().get(0).liveBytes())
        .isCloseTo(40 * MB, withinPercentage(10));
  }

  @Test
  void buffersBelowAFieldOfTheirOwnAreCountedOutOfTheSize() {
    for (int seed = 0; seed < 10; seed++) {
      Assessment assessment =
          new Simulation(seed, 20)
              .searchedEvery(1)
              .below("buffer")
              .holder("PARTS", 1, MB / 2, t -> t > 11 && t < 11.1 ? 200 * MB : 0, (t, r) -> FOREVER)
              .below("commits")
              .holder("PARTS", 2, MB / 8, t -> t > 11 ? MB : 0, (t, r) -> FOREVER)
              .assess();

      assertThat((double) assessment.suspects().get(0).liveBytes())
          .isCloseTo(9 * MB, withinPercentage(2));
    }
  }

  @Test
  void growthThatTheSamplesMissedIsNotSqueezedIntoTheTimeThatTheySaw() {
    Assessment assessment =
        new Simulation(1, 195)
            .searchedAt(2, 180, 191, 192, 193, 195)
            .sampledFrom(183)
            .holder("LEAK", MB / 32, t -> t > 180 ? 3 * MB : 0, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.suspects())
        .singleElement()
        .satisfies(
            leak ->
                assertThat((double) leak.trend().bytesPerSecond())
                    .isCloseTo(3 * MB, withinPercentage(15)));
  }

  @Test
  void samplesThatMissedSomeGrowthDoNotContradictItsCount() {
    Assessment assessment =
        new Simulation(1, 195)
            .searchedAt(2, 180, 184, 186, 188, 190, 192, 195)
            .sampledFrom(185)
            .holder("LEAK", MB / 32, t -> t > 180 ? 3 * MB : 0, (t, r) -> FOREVER)
            .miscounting(3, 1.01)
            .assess();

    assertThat(assessment.suspects())
        .singleElement()
        .satisfies(leak -> assertThat(leak.trend().since()).isLessThan(183_000));
  }

  @Test
  void aSlowLeakIsNotHealthyBeforeItReachesTheFloor() {
    Assessment assessment =
        new Simulation(1, 90)
            .searchedEvery(10)
            .holder("LEAK", COARSE, t -> 20_000, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.undecided())
        .extracting(Suspect::holder)
        .containsExactly("shop.Service.LEAK");
  }

  @Test
  void fullSearchesOfAFlatHeapAreHealthyHoweverFewTheSamples() {
    Assessment assessment =
        new Simulation(1, 60)
            .maxHeap(256 * MB)
            .searchedAt(2, 60)
            .holder("CATALOG", COARSE, t -> t < 1 ? 23 * MB : 0, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat((double) assessment.floorBytes()).isEqualTo(2 * MB);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 1.35})
  void samplesShowThatOneSearchHasMiscounted(double share) {
    Assessment assessment =
        eightSearches()
            .holder("LEAK", MB / 16, t -> MB, (t, r) -> FOREVER)
            .miscounting(5, share)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void soTheyDoIfItStillFoundMoreThanTheOneBefore() {
    Assessment assessment =
        new Simulation(1, 6.5)
            .searchedAt(2.6, 5.4, 6.5)
            .holder("LEAK", MB / 16, t -> 4 * MB, (t, r) -> FOREVER)
            .miscounting(1, 0.55)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.LEAK);
  }

  /** Its samples are two on average, and now and then six or seven. */
  @Test
  void chanceDoesNotMakeTheSessionsInUseSeemToGrow() {
    for (int seed = 0; seed < 200; seed++) {
      Assessment assessment =
          new Simulation(seed, 7)
              .searchedAt(2, 4.5, 7)
              .holder("OPEN", MB / 2, t -> 4 * MB, (t, r) -> 0.25)
              .assess();

      assertThat(assessment.growing())
          .as("seed %s", seed)
          .noneMatch(one -> one.suspect().trend().bytesPerSecond() > MB / 2);
    }
  }

  @Test
  void oneCoarseSampleOfTheHeapCastsNoDoubtOnTheClassesBesideIt() {
    for (int seed = 0; seed < 20; seed++) {
      Assessment assessment =
          new Simulation(seed, 6.5)
              .searchedAt(6.5)
              .holder("COMPILED", 1.4 * MB, t -> MB / 10, (t, r) -> FOREVER)
              .classesIn("COMPILED", 1_800, 2_400)
              .assess();

      assertThat(assessment.verdict()).as("seed %s", seed).isEqualTo(Verdict.LEAK);
    }
  }

  @Test
  void samplesThatAreAllTooHeavyDoNotOverruleTheCounts() {
    Simulation leak =
        new Simulation(1, 40)
            .searchedAt(10, 20, 30, 40)
            .holder("LEAK", MB / 32, t -> MB, (t, r) -> FOREVER);
    for (int search = 0; search < 4; search++) {
      leak.miscounting(search, 0.75);
    }

    assertThat((double) leak.assess().suspects().get(0).liveBytes())
        .isCloseTo(30 * MB, withinPercentage(5));
  }

  @Test
  void whatTheFirstSearchCountedTwiceWasNotThereFromTheStart() {
    Assessment assessment =
        new Simulation(1, 40)
            .searchedAt(15, 18, 28, 40)
            .holder("LEAK", MB / 16, t -> MB, (t, r) -> FOREVER)
            .miscounting(0, 1.6)
            .assess();

    assertThat(assessment.suspects())
        .singleElement()
        .satisfies(
            leak -> assertThat((double) leak.liveBytes()).isCloseTo(40 * MB, withinPercentage(10)));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 1.35})
  void soDoEntryCounts(double share) {
    Assessment assessment =
        eightSearches()
            .holder("LEAK", COARSE, t -> MB, (t, r) -> FOREVER)
            .miscounting(5, share)
            .entriesCounted(1000, t -> t * MB)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void growthThatNoSearchHasSeenForLongIsNeitherALeakNorHealthy() {
    Assessment assessment =
        new Simulation(1, 3_600)
            .searchedAt(5, 10)
            .unproven()
            .holder("LEAK", MB, t -> t < 2 || t > 1_000 ? MB / 10 : 0, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).singleElement().asString().contains("gc=true");
  }

  private static Simulation eightSearches() {
    return new Simulation(1, 40).searchedAt(5, 10, 15, 20, 25, 30, 35, 40);
  }
}
