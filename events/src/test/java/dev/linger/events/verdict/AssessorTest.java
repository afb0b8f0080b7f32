package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.HOUR;
import static dev.linger.events.verdict.Simulation.MB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Emission;
import dev.linger.events.Pool;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.judge.Verdict;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Simulated histories of six hours. All are seeded, so each run of a test is the same. */
class AssessorTest {
  private static final double RUN = 6 * HOUR;
  private static final double WEIGHT = 0.25 * MB;
  private static final double RATE = 100 * MB / RUN;

  @SuppressWarnings("ImmutableEnumChecker")
  enum Leaking {
    STEADY(s -> s.holder("LEAK", WEIGHT, t -> RATE, (t, r) -> FOREVER)),
    BURSTY(
        s -> s.holder("LEAK", WEIGHT, t -> t % (HOUR / 2) < 60 ? 30 * RATE : 0, (t, r) -> FOREVER)),
    SLOW(s -> s.holder("LEAK", WEIGHT / 8, t -> RATE / 16, (t, r) -> FOREVER)),
    LATE(s -> s.holder("LEAK", WEIGHT, t -> t > 5.5 * HOUR ? 12 * RATE : 0, (t, r) -> FOREVER)),
    LATE_AFTER_A_SURGE(
        s ->
            s.holder(
                "LEAK",
                WEIGHT,
                t -> t < 3.2 * HOUR ? 0 : t < 3.8 * HOUR ? 6 * RATE : 2 * RATE,
                (t, r) -> FOREVER)),
    AFTER_START_UP_DATA(
        s -> s.holder("LEAK", WEIGHT, t -> t < 60 ? 2 * MB : RATE, (t, r) -> FOREVER)),
    WITH_DAILY_TRAFFIC(
        s ->
            s.holder("LEAK", WEIGHT, t -> RATE * (1 + 0.5 * Math.sin(t / 900)), (t, r) -> FOREVER)),
    ONE_SESSION_IN_TEN(
        s -> s.holder("LEAK", WEIGHT, t -> 20 * RATE, (t, r) -> r < 0.1 ? FOREVER : 120)),
    BACKLOG(s -> s.holder("LEAK", WEIGHT, t -> 6 * RATE, (t, r) -> t));

    final UnaryOperator<Simulation> program;

    Leaking(UnaryOperator<Simulation> program) {
      this.program = program;
    }
  }

  @SuppressWarnings("ImmutableEnumChecker")
  enum Healthy {
    FILLED_CACHE(s -> s.holder("CACHE", WEIGHT, t -> t < 4 * HOUR ? RATE : 0, (t, r) -> FOREVER)),
    SATURATING_CACHE(
        s -> s.holder("CACHE", WEIGHT, t -> 8 * RATE * Math.exp(-t / HOUR), (t, r) -> FOREVER)),
    QUICK_LRU(s -> s.holder("CACHE", WEIGHT, t -> 40 * RATE, (t, r) -> 600)),
    SLOW_LRU(s -> s.holder("CACHE", WEIGHT, t -> 2 * RATE, (t, r) -> 4 * HOUR)),
    LRU_BETWEEN_RARE_COLLECTIONS(
        s -> s.collections(14).holder("CACHE", WEIGHT, t -> 30 * RATE, (t, r) -> 1_000)),
    RANDOM_EVICTION(
        s ->
            s.holder(
                "CACHE",
                WEIGHT,
                t -> t < 60 ? 1.66 * MB : 3 * RATE,
                (t, r) -> -2 * HOUR * Math.log(1 - r))),
    SPARSE_SESSIONS(
        s -> s.holder("CACHE", 4 * WEIGHT, t -> 2 * RATE, (t, r) -> -HOUR / 2 * Math.log(1 - r))),
    BATCHES(
        s -> s.holder("BATCH", WEIGHT, t -> 4 * RATE, (t, r) -> 1.51 * HOUR - t % (1.51 * HOUR))),
    RELEASED_BATCH(
        s -> s.holder("BATCH", WEIGHT, t -> t < 5 * HOUR ? RATE : 0, (t, r) -> 5 * HOUR - t));

    final UnaryOperator<Simulation> program;

    Healthy(UnaryOperator<Simulation> program) {
      this.program = program;
    }
  }

  private static Simulation service(long seed) {
    return new Simulation(seed, RUN)
        .holder("CATALOG", 4 * WEIGHT, t -> t < 30 ? 3 * MB : 0, (t, r) -> FOREVER);
  }

  @ParameterizedTest
  @EnumSource
  void findsEachShapeOfLeakAsOneSuspect(Leaking shape) {
    long hits =
        LongStream.range(0, 100)
            .mapToObj(seed -> shape.program.apply(service(seed)).assess().suspects())
            .filter(
                suspects ->
                    suspects.size() == 1
                        && suspects
                            .get(0)
                            .path()
                            .lines()
                            .equals(List.of("static shop.Service.LEAK")))
            .count();

    assertThat(hits).isGreaterThanOrEqualTo(97);
  }

  @ParameterizedTest
  @EnumSource
  void samplesAloneRaiseNoFalseAlarmAndLeaveOneRunInFiftyInDoubtAtMost(Healthy shape) {
    List<Verdict> verdicts =
        LongStream.range(0, 500)
            .mapToObj(seed -> shape.program.apply(service(seed)).assess().verdict())
            .toList();

    assertThat(verdicts).doesNotContain(Verdict.LEAK);
    assertThat(Collections.frequency(verdicts, Verdict.INCONCLUSIVE)).isLessThanOrEqualTo(10);
  }

  @Test
  void aCacheThatStillGainsMegabytesAsItSaturatesIsNoLeakAndIsHealthyOnceItHasLevelledOff() {
    for (int seed = 0; seed < 500; seed++) {
      assertThat(saturating(seed, 2 * HOUR, HOUR).suspects()).isEmpty();
      assertThat(saturating(seed, 2 * HOUR, HOUR / 2).verdict()).isEqualTo(Verdict.HEALTHY);
    }
  }

  private static Assessment saturating(int seed, double from, double life) {
    return service(seed)
        .holder(
            "CACHE",
            WEIGHT,
            t -> t < from ? 0 : 8 * RATE * Math.exp((from - t) / life),
            (t, r) -> FOREVER)
        .assess();
  }

  @Test
  void theIntervalCoversTheTrueSizeAndTheRateIsUnbiased() {
    List<Suspect> leaks =
        LongStream.range(0, 300)
            .mapToObj(
                seed -> Leaking.STEADY.program.apply(service(seed)).assess().suspects().get(0))
            .toList();

    assertThat(
            leaks.stream()
                .filter(leak -> leak.size().low() <= 100 * MB && 100 * MB <= leak.size().high())
                .count())
        .isBetween(273L, 297L);
    assertThat(leaks.stream().mapToLong(s -> s.trend().bytesPerSecond()).average().orElseThrow())
        .isCloseTo(RATE, withinPercentage(3));
  }

  @Test
  void twoLeaksAreTwoSuspectsWorstFirst() {
    Assessment assessment =
        service(1)
            .holder("SMALL", WEIGHT, t -> RATE, (t, r) -> FOREVER)
            .holder("LARGE", WEIGHT, t -> 2 * RATE, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.suspects())
        .extracting(suspect -> suspect.path().lines().get(0))
        .containsExactly("static shop.Service.LARGE", "static shop.Service.SMALL");
  }

  @Test
  void aFingerprintSurvivesAnotherRunAndOtherLineNumbers() {
    Suspect one =
        service(1)
            .holder("LEAK", 10, WEIGHT, t -> RATE, (t, r) -> FOREVER)
            .assess()
            .suspects()
            .get(0);
    Suspect moved =
        service(2)
            .holder("LEAK", 99, WEIGHT, t -> 2 * RATE, (t, r) -> FOREVER)
            .assess()
            .suspects()
            .get(0);
    Suspect other =
        service(1)
            .holder("OTHER", 10, WEIGHT, t -> RATE, (t, r) -> FOREVER)
            .assess()
            .suspects()
            .get(0);

    assertThat(one.fingerprint()).isEqualTo(moved.fingerprint()).isNotEqualTo(other.fingerprint());
  }

  @Test
  void aShortRunIsInconclusive() {
    Assessment assessment =
        new Simulation(1, 2).holder("LEAK", WEIGHT, t -> 50 * MB, (t, r) -> FOREVER).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).singleElement().asString().contains("too short");
  }

  @Test
  void growthThatNothingProvesAliveAsksForACollection() {
    Assessment assessment = Leaking.STEADY.program.apply(service(1).unproven()).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).singleElement().asString().contains("gc=true");
  }

  @Test
  void aLeakHasNotStoppedBecauseNothingHasLookedAtItsLatestObjects() {
    Simulation leak = Leaking.STEADY.program.apply(service(1)).unseenAfter(0.7 * RUN);
    Simulation stopped =
        service(1)
            .holder("CACHE", WEIGHT, t -> t < 0.4 * RUN ? RATE : 0, (t, r) -> FOREVER)
            .unseenAfter(0.7 * RUN);

    assertThat(leak.assess().verdict()).isEqualTo(Verdict.LEAK);
    assertThat(stopped.assess().verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @Test
  void aCacheThatNoCollectionHasWatchedIsNotCalledALateLeak() {
    Assessment assessment =
        new Simulation(1, RUN)
            .collections(1)
            .holder("CACHE", WEIGHT, t -> 6 * RATE, (t, r) -> HOUR)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void softlyHeldGrowthIsANoteAndNoLeak() {
    Assessment assessment = Leaking.STEADY.program.apply(service(1).softly()).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(assessment.notes()).singleElement().asString().contains("soft references");
  }

  @Test
  void softlyHeldGrowthExcusesNothingThatIsHeldStronglyBesideIt() {
    Assessment assessment =
        new Simulation(1, RUN)
            .holder("CACHE", WEIGHT, t -> RATE, (t, r) -> FOREVER)
            .softly()
            .holder("CACHE", WEIGHT, t -> 3 * RATE, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.suspects()).hasSize(1);
    assertThat((double) assessment.suspects().get(0).liveBytes())
        .isCloseTo(100 * MB, withinPercentage(20));
  }

  @Test
  void aListLeaksAlthoughItsNewestEntryIsCountedForAnotherField() {
    DoubleUnaryOperator bursts = t -> t % (RUN / 4) > RUN / 4 - 60 ? MB : 0;
    double last = 3 * RUN / 4;
    Assessment assessment =
        new Simulation(1, RUN + 60)
            .oneMethod()
            .holder("ALL", WEIGHT, t -> t < last ? bursts.applyAsDouble(t) : 0, (t, r) -> FOREVER)
            .holder(
                "CURRENT", WEIGHT, t -> t < last ? 0 : bursts.applyAsDouble(t), (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.suspects()).map(Suspect::holder).containsExactly("shop.Service.ALL");
  }

  @Test
  void aLeakThatTheProgramsEndReleasesIsStillReported() {
    Simulation released =
        new Simulation(1, RUN)
            .searchedEvery(600)
            .holder("LEAK", WEIGHT, t -> RATE, (t, r) -> RUN - 1 - t);

    assertThat(released.assess().suspects()).isEmpty();
    assertThat(released.trigger(Run.Trigger.EXIT).assess().suspects()).hasSize(1);
  }

  @Test
  void collectionsAloneCanProveALeakThatAnOutOfMemoryErrorHasReleased() {
    Function<Simulation, Verdict> dying =
        run ->
            run.trigger(Run.Trigger.EXIT)
                .maxHeap(105 * MB)
                .pool(Pool.Kind.HEAP, t -> t * RATE)
                .holder("LEAK", WEIGHT, t -> RATE, (t, r) -> RUN - 1 - t)
                .outOfMemoryAt(RUN - 2)
                .assess()
                .verdict();

    assertThat(dying.apply(new Simulation(1, RUN))).isEqualTo(Verdict.LEAK);
    assertThat(dying.apply(new Simulation(1, RUN).unproven())).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void ifNoSearchHasSeenItSinceTheFirstHalfItIsUndecided() {
    Simulation released =
        new Simulation(1, RUN)
            .searchedAt(600, RUN / 4, RUN)
            .holder("LEAK", WEIGHT, t -> RATE, (t, r) -> RUN - 1 - t);

    assertThat(released.trigger(Run.Trigger.EXIT).assess().verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aFindingChangesNoVerdictHoweverFullTheHeapIs() {
    List<Suspect> early =
        new Simulation(1, RUN / 3)
            .trigger(Run.Trigger.PRESSURE)
            .holder("CACHE", WEIGHT, t -> RATE, (t, r) -> FOREVER)
            .assess()
            .suspects();

    Assessment later =
        service(1)
            .maxHeap(140 * MB)
            .pool(Pool.Kind.HEAP, t -> 125 * MB)
            .holder("CACHE", WEIGHT, t -> t < RUN / 3 ? RATE : 0, (t, r) -> FOREVER)
            .after(early)
            .assess();

    assertThat(early).hasSize(1);
    assertThat(later.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(later.earlierFindings()).isEmpty();
  }

  @Test
  void aPoolThatGrowsWithNothingToExplainItIsInconclusiveAndNamed() {
    Assessment assessment = service(1).pool(Pool.Kind.METASPACE, t -> 50 * MB + t * RATE).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).singleElement().asString().contains("Metaspace", "100 MB");
    assertThat(assessment.growing())
        .extracting(other -> other.suspect().holder())
        .contains("Metaspace");
  }

  @Test
  void whatACollectorTouchesBesideItsHeapIsNoGrowth() {
    Simulation touching = service(1).pool(Pool.Kind.PROCESS, t -> t * RATE, t -> 10 * t * RATE);

    assertThat(touching.assess().verdict()).isEqualTo(Verdict.HEALTHY);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROCESS", "METASPACE"})
  void whatWasExplainedAtTheStartHidesNoLaterGrowth(Pool.Kind kind) {
    Simulation leaking =
        service(1).pool(kind, t -> t * RATE, t -> Math.min(1, 10 * t / RUN) * 4_000 * MB);

    assertThat(leaking.assess().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aLeakExcusesNoOtherPool() {
    Assessment assessment =
        Leaking.STEADY.program.apply(service(1)).pool(Pool.Kind.DESCRIPTORS, t -> t / 10).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.LEAK);
    assertThat(assessment.reasons()).singleElement().asString().contains("Descriptors");
  }

  @Test
  void aJvmThatRanOutOfMemoryInAnEmptyHeapBlamesOneAllocation() {
    Assessment assessment =
        service(1).pool(Pool.Kind.HEAP, t -> 90 * MB).outOfMemoryAt(RUN / 2).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons())
        .singleElement()
        .asString()
        .contains("A single allocation in shop.Export.all:7");
  }

  @Test
  void aJvmThatRanOutOfMemoryInAFullHeapSaysWhatFilledIt() {
    Assessment assessment =
        new Simulation(1, RUN)
            .searchedEvery(600)
            .maxHeap(100 * MB)
            .pool(Pool.Kind.HEAP, t -> 95 * MB)
            .holder("CATALOG", WEIGHT, t -> t < 43.2 ? 2 * MB : 0, (t, r) -> FOREVER)
            .outOfMemoryAt(RUN - 1)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons())
        .singleElement()
        .asString()
        .contains("heap was full", "shop.Service.CATALOG");
  }

  @Test
  void slowGrowthSinceTheStartIsOnlyGrowingUntilItHasLasted() {
    DoubleFunction<Simulation> slow =
        minutes ->
            new Simulation(1, minutes * 60)
                .holder("POOL", WEIGHT / 16, t -> MB / 60, (t, r) -> FOREVER);

    assertThat(slow.apply(10).assess().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(slow.apply(10).assess().growing())
        .singleElement()
        .extracting(Assessment.Growing::reason)
        .asString()
        .contains("warm-up");
    assertThat(slow.apply(35).assess().verdict()).isEqualTo(Verdict.LEAK);
    assertThat(slow.apply(10).maxHeap(24 * MB).assess().verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void aPartOfTheRunIsJudgedByItself() {
    Emission whole =
        service(1)
            .holder("CACHE", WEIGHT, t -> t < RUN / 2 ? 2 * RATE : 0, (t, r) -> FOREVER)
            .emission();
    Emission late = Leaking.LATE.program.apply(service(1)).emission();

    assertThat(Assessor.assess(whole).verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(Assessor.assess(new Period(-1, (long) (RUN * 500)).of(whole)).verdict())
        .isEqualTo(Verdict.LEAK);
    assertThat(Assessor.assess(new Period(-1, (long) (RUN * 900)).of(late)).verdict())
        .isEqualTo(Verdict.HEALTHY);
    assertThat(
            Assessor.assess(new Period((long) (RUN * 1000) - 1000, Long.MAX_VALUE).of(late))
                .reasons())
        .singleElement()
        .asString()
        .contains("after the warm-up");
  }

  @Test
  void growthThatWasTooFineToProveIsNotHealthyAndLeavesTheFloorAlone() {
    Assessment assessment =
        service(1).holder("RARE", 16 * WEIGHT, t -> RATE / 2, (t, r) -> FOREVER).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).singleElement().asString().contains("RARE", "Run for another");
    assertThat(assessment.floorBytes())
        .isEqualTo(
            service(1)
                .holder("RARE", 16 * WEIGHT, t -> 0, (t, r) -> FOREVER)
                .assess()
                .floorBytes());
  }
}
