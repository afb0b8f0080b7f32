package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.MB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Run;
import dev.linger.events.Suspect;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Simulated histories of six hours. All are seeded, so each run of a test is the same. */
class AssessorTest {
  private static final double HOUR = 3600;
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
        s ->
            s.holder("LEAK", WEIGHT, t -> 20 * RATE, (t, r) -> r.nextInt(10) == 0 ? FOREVER : 120)),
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
    LATE_SATURATING_CACHE(
        s ->
            s.holder(
                "CACHE",
                WEIGHT,
                t -> t < 2 * HOUR ? 0 : 8 * RATE * Math.exp(2 - t / HOUR),
                (t, r) -> FOREVER)),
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
                (t, r) -> -2 * HOUR * Math.log(1 - r.nextDouble()))),
    SPARSE_SESSIONS(
        s ->
            s.holder(
                "CACHE",
                4 * WEIGHT,
                t -> 2 * RATE,
                (t, r) -> -HOUR / 2 * Math.log(1 - r.nextDouble()))),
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

  @Test
  void raisesFewerThanOneFalseAlarmInAThousand() {
    Map<Healthy, Long> alarms = new EnumMap<>(Healthy.class);
    for (Healthy shape : Healthy.values()) {
      alarms.put(
          shape,
          LongStream.range(0, 500)
              .filter(
                  seed -> shape.program.apply(service(seed)).assess().verdict() != Verdict.HEALTHY)
              .count());
    }

    assertThat(alarms.values().stream().mapToLong(Long::longValue).sum())
        .as("%s", alarms)
        .isLessThan(Healthy.values().length / 2);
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
                .filter(leak -> leak.liveBytesLow() <= 100 * MB && 100 * MB <= leak.liveBytesHigh())
                .count())
        .isBetween(273L, 297L);
    assertThat(leaks.stream().mapToLong(Suspect::growthBytesPerSecond).average().orElseThrow())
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
  void aFindingOutlivesMemoryThatIsReleasedAtExitButNotOneThatWasWithdrawn() {
    Suspect finding = Leaking.STEADY.program.apply(service(1)).assess().suspects().get(0);

    Assessment atExit = service(1).trigger(Run.Trigger.EXIT).after(List.of(finding)).assess();
    Assessment withdrawn =
        service(1).trigger(Run.Trigger.EXIT).after(List.of(finding.withdraw())).assess();

    assertThat(atExit.suspects()).containsExactly(finding);
    assertThat(withdrawn.verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(withdrawn.earlierFindings()).hasSize(1);
  }

  @Test
  void aLeakThatStopsBecauseTheHeapIsFullStandsAndACacheThatStopsDoesNot() {
    List<Suspect> early =
        new Simulation(1, RUN / 3)
            .trigger(Run.Trigger.PRESSURE)
            .holder("LEAK", WEIGHT, t -> RATE, (t, r) -> FOREVER)
            .assess()
            .suspects();
    Simulation stopped =
        service(1)
            .holder("LEAK", WEIGHT, t -> t < RUN / 3 ? RATE : 0, (t, r) -> FOREVER)
            .after(early);

    assertThat(stopped.assess().verdict()).isEqualTo(Verdict.HEALTHY);
    assertThat(stopped.endingWithAFullHeap().assess().suspects()).hasSize(1).isEqualTo(early);
  }
}
