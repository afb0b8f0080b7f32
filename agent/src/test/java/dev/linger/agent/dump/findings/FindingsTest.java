package dev.linger.agent.dump.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Run;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.judge.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingsTest {
  private static final long MINUTE = 60_000;
  private static final long UNKNOWN = -1;

  private final List<String> log = new ArrayList<>();
  private final Findings findings = new Findings(log::add);

  private static Suspect leak(long secondsUntilFull) {
    return new Suspect(
        "0123456789ab",
        new Suspect.Origin(
            new Site(Category.HEAP, "byte[]", List.of("a.Shop.open:1")), "", List.of(), List.of()),
        new Suspect.HeldBy("a.Shop.OPEN", null, UNKNOWN, List.of(), UNKNOWN, List.of()),
        new Suspect.Size(9 << 20, 8 << 20, 10 << 20, UNKNOWN, false, UNKNOWN),
        new Suspect.Trend(50_000, 0, secondsUntilFull, "heap", List.of()),
        new Suspect.Metaspace(0, 0, 0),
        new Suspect.Detection(0, Run.Trigger.REQUEST, List.of(), false));
  }

  private boolean look(long time, Run.Trigger trigger, Suspect... leaks) {
    Run run =
        new Run(
            new Run.Jvm("id", 1, "VM", "G1", 0),
            trigger,
            time,
            Run.Timeline.from(0),
            new Run.MemoryLimits(1 << 30, UNKNOWN, UNKNOWN, UNKNOWN),
            new Run.Sampling(Run.Source.BYTECODE, "", 4096, 1000, 0, 0, 0),
            new Run.SearchSummary(Run.Search.COMPLETE, 0, 0),
            0,
            List.of(),
            List.of());
    Verdict verdict = leaks.length == 0 ? Verdict.HEALTHY : Verdict.LEAK;
    return findings.update(
        run,
        new Assessment(verdict, 0, List.of(), List.of(), List.of(leaks), List.of(), List.of()),
        Path.of("app.jfr"));
  }

  private boolean look(long time, Suspect... leaks) {
    return look(time, Run.Trigger.REQUEST, leaks);
  }

  @Test
  void growthThatEndsEarlyLeavesNoLineAndNoFinding() {
    assertThat(look(MINUTE, leak(3_600))).isTrue();
    assertThat(look(2 * MINUTE, leak(3_600))).isFalse();
    look(3 * MINUTE);

    assertThat(log).isEmpty();
    assertThat(findings.all()).isEmpty();
    assertThat(findings.isAnyStanding()).isFalse();
  }

  @Test
  void aLeakThatLastsIsLoggedOnceAndOnlyAtItsSecondLook() {
    look(6 * MINUTE, leak(3_600));
    assertThat(log).isEmpty();

    look(7 * MINUTE, leak(3_600));
    look(8 * MINUTE, leak(3_600));
    assertThat(log).singleElement().asString().contains("Shop.OPEN", "app.jfr");
  }

  @Test
  void aLeakThatLeavesNoTimeToWaitIsLoggedEarly() {
    look(4_000, leak(10));
    look(5_000, leak(9));

    assertThat(log).hasSize(1);
  }

  @Test
  void theExitIsTheLastChanceToLog() {
    look(6_000, Run.Trigger.EXIT, leak(3_600));

    assertThat(log).hasSize(1);
  }

  @Test
  void aLoggedLeakThatLaterLooksDoNotShowIsWithdrawn() {
    look(6 * MINUTE, leak(3_600));
    look(7 * MINUTE, leak(3_600));
    look(8 * MINUTE);
    look(9 * MINUTE, Run.Trigger.PRESSURE);

    assertThat(findings.all()).extracting(s -> s.detection().withdrawn()).containsExactly(true);
  }
}
