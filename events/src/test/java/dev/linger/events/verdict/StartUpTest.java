package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.MB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.linger.events.Category;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.judge.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an application sets up once is no leak, and no part of one. */
class StartUpTest {
  /** Loads 60 MB of different classes in 20 s. */
  private static Simulation starting() {
    Simulation program = new Simulation(1, 20).searchedEvery(2);
    for (char name = 'A'; name < 'U'; name++) {
      program.classAt(name - 'A' + 0.5, "shop.Bean" + name, 3 << 20);
    }
    return program;
  }

  @Test
  void whatGrowsWhileMoreCodeIsLoadedIsUndecided() {
    Assessment assessment =
        starting().holder("BEANS", MB / 16, t -> MB / 2, (t, r) -> FOREVER).assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).anyMatch(reason -> reason.contains("still loading"));
  }

  @Test
  void whatOutgrowsThatCodeIsALeak() {
    assertThat(
            starting().holder("CARTS", MB / 4, t -> 6 * MB, (t, r) -> FOREVER).assess().verdict())
        .isEqualTo(Verdict.LEAK);
  }

  @Test
  void aBurstOfAFewSecondsIsUndecided() {
    Assessment assessment =
        new Simulation(1, 20)
            .searchedEvery(0.5)
            .holder("LOGS", MB / 16, t -> t > 17 ? 2 * MB : 0, (t, r) -> FOREVER)
            .assess();

    assertThat(assessment.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(assessment.reasons()).anyMatch(reason -> reason.contains("only just begun"));
  }

  @Test
  void inAnOlderServiceSoIsOneOfHalfAMinuteButNoLongerOne() {
    assertThat(burstAfterAQuarterOfAnHour(25)).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(burstAfterAQuarterOfAnHour(50)).isEqualTo(Verdict.LEAK);
  }

  private static Verdict burstAfterAQuarterOfAnHour(int seconds) {
    return new Simulation(1, 900 + seconds)
        .searchedEvery(5)
        .holder("BUFFERS", MB / 16, t -> t > 900 ? MB : 0, (t, r) -> FOREVER)
        .assess()
        .verdict();
  }

  @Test
  void aCacheThatHasFilledSinceTheStartIsUndecidedAlsoOnceItsPaceHasFallen() {
    for (int seed = 0; seed < 10; seed++) {
      Simulation service =
          new Simulation(seed, 1_200)
              .searchedEvery(20)
              .holder("BLOCKS", MB / 32, t -> (t < 300 ? MB : MB / 3) / 60, (t, r) -> FOREVER);

      assertThat(service.assess().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }
  }

  @Test
  void aCacheThatFillsInStepsIsUndecidedWhereverAWindowBegins() {
    for (int seconds = 1_200; seconds < 1_700; seconds += 25) {
      Simulation service =
          new Simulation(1, seconds)
              .searchedEvery(10)
              .holder(
                  "BLOCKS",
                  MB / 32,
                  t -> t < 50 ? MB / 10 : t > 450 && (t - 450) % 250 < 20 ? MB / 15 : 0,
                  (t, r) -> FOREVER);

      assertThat(service.assess().verdict()).isNotEqualTo(Verdict.LEAK);
    }
  }

  @Test
  void aLeakAfterALongRestIsNoWarmUpThoughItsHolderGrewAtTheStart() {
    Simulation service =
        new Simulation(1, 1_450)
            .searchedEvery(10)
            .holder("CLASSES", MB / 32, t -> t < 330 || t > 900 ? MB / 120 : 0, (t, r) -> FOREVER);

    assertThat(service.assess().verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void aStepBeforeALateLeakIsNoSignOfWarmUp() {
    Simulation service =
        new Simulation(1, 1_250)
            .searchedEvery(10)
            .holder(
                "GROUPS",
                MB / 32,
                t -> t < 900 ? 0 : t < 970 ? MB / 3 : MB / 60,
                (t, r) -> FOREVER);

    assertThat(service.assess().verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void classesThatOneMethodKeepsDefiningAreALeak() {
    Simulation program =
        new Simulation(1, 20)
            .searchedEvery(2)
            .blocks(Category.CLASSES, "shop.Proxy", 300_000, 200, "shop.Proxies.define:3");

    assertThat(program.assess().verdict()).isEqualTo(Verdict.LEAK);
  }

  @Test
  void buffersThatComeWithALeakAreNoPartOfItThoughOneWasMadeAtTheStart() {
    for (int seed = 0; seed < 10; seed++) {
      List<Suspect> suspects =
          new Simulation(seed, 1_500)
              .searchedEvery(10)
              .holder(
                  "GROUPS",
                  1,
                  MB / 2,
                  t -> t < 5 || (t > 900 && t < 930) ? MB : 0,
                  (t, r) -> FOREVER)
              .holder("GROUPS", 2, MB / 32, t -> t > 900 ? MB / 60 : 0, (t, r) -> FOREVER)
              .assess()
              .suspects();

      assertThat(suspects).hasSize(1);
      assertThat(suspects.get(0).site().caller()).endsWith(":2");
      assertThat((double) suspects.get(0).liveBytes()).isCloseTo(10 * MB, withinPercentage(20));
    }
  }
}
