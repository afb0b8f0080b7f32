package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.DAY;
import static dev.linger.events.verdict.Simulation.FOREVER;
import static dev.linger.events.verdict.Simulation.HOUR;
import static dev.linger.events.verdict.Simulation.MB;
import static dev.linger.events.verdict.Simulation.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Suspect;
import dev.linger.events.verdict.judge.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Counts false alarms for a service with hundreds of healthy holders. The agent looks at most once
 * a minute. Here each look has new holders and new samples, which can only give more alarms than a
 * real day's looks at much the same samples do.
 */
class FalseAlarmTest {
  private static final int HOLDERS = 300;

  /** 1440 make a day. */
  private static final int LOOKS = Integer.getInteger("linger.looks", 144);

  private static Simulation service(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double length = 4 * HOUR + 3 * DAY * random.nextDouble();
    Simulation service = new Simulation(seed, length);
    if (seed % 2 == 0) {
      service.searchedEvery(seed % 4 == 0 ? MINUTE : 10 * MINUTE);
    }
    for (int i = 1; i <= HOLDERS; i++) {
      double size = 100 * MB / i;
      double life = length / (4 + 60 * random.nextDouble());
      String name = "H" + i;
      double weight = MB / 6;
      switch (random.nextInt(5)) {
        case 0 -> service.holder(name, weight, t -> t < life ? size / life : 0, (t, r) -> FOREVER);
        case 1 -> service.holder(name, weight, t -> size / life, (t, r) -> life);
        case 2 -> service.holder(name, weight, t -> size / life, (t, r) -> -life * Math.log(1 - r));
        case 3 -> service.holder(name, weight, t -> size / life, (t, r) -> life - t % life);
        default ->
            service.holder(name, weight, t -> size / life * Math.exp(-t / life), (t, r) -> FOREVER);
      }
    }
    return service;
  }

  @Test
  void hundredsOfCachesSessionsAndBatchesRaiseNoAlarm() {
    List<String> alarms = new ArrayList<>();
    int doubts = 0;
    for (int seed = 0; seed < LOOKS; seed++) {
      Assessment assessment = service(seed).assess();
      doubts += assessment.verdict() == Verdict.INCONCLUSIVE ? 1 : 0;
      for (Suspect suspect : assessment.suspects()) {
        alarms.add("seed " + seed + ": " + suspect.holder() + " " + suspect.detection().evidence());
      }
    }

    System.out.println(
        LOOKS + " looks: " + alarms.size() + " false alarms, " + doubts + " inconclusive");
    assertThat(alarms).isEmpty();
    assertThat(doubts).isLessThanOrEqualTo(LOOKS / 50);
  }
}
