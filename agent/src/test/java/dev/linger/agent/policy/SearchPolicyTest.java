package dev.linger.agent.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.policy.SearchPolicy.Answer;
import dev.linger.events.Cost;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test simulates a day of a service whose searches take 400 ms. */
class SearchPolicyTest {
  private static final long SECOND = 1_000;
  private static final long HOUR = 3_600 * SECOND;
  private static final long DAY = 24 * HOUR;
  private static final long SEARCH = 400;
  private static final long POLL = 250;
  private static final Answer NOTHING = new Answer(Set.of(), Set.of());
  private static final Answer LEAK = new Answer(Set.of("SESSIONS"), Set.of());

  private final SearchPolicy policy = new SearchPolicy(1);
  private final List<Long> searches = new ArrayList<>();

  /** The CPU time of searches and dense samples, by the second. */
  private final double[] cpu = new double[(int) (DAY / SECOND) + 1];

  private static final class Service implements SearchPolicy.Signs {
    long now;
    double survivorsPerMilli;
    double sampleWeight = 1 << 20;
    int samplesInUse;
    long countsRiseFrom = Long.MAX_VALUE;
    long samplesFallBehindAt = Long.MAX_VALUE;
    long loadsClassesUntil;
    int loadersPerSecond;

    @Override
    public double survivorsSince(long time) {
      return survivorsPerMilli * (double) (now - time) + samplesInUse * sampleWeight;
    }

    @Override
    public double sampleWeight() {
      return sampleWeight;
    }

    @Override
    public double countedGrowthBeside(Answer answer) {
      return answer.covers("SESSIONS") ? 0 : 20.0 * (double) Math.max(0, now - countsRiseFrom);
    }

    @Override
    public boolean samplesFellBehindSince(long time) {
      return time < samplesFallBehindAt && samplesFallBehindAt <= now;
    }

    @Override
    public long liveHeap() {
      return 200 << 20;
    }

    @Override
    public long loadedClasses() {
      return 1_500 + Math.min(now, loadsClassesUntil);
    }

    @Override
    public int classLoaders() {
      return (int) (1 + now / SECOND * loadersPerSecond);
    }

    @Override
    public long untilDump() {
      return Long.MAX_VALUE;
    }
  }

  private final Service service = new Service();

  private void runADay(LongFunction<Answer> truth) {
    for (service.now = 0; service.now < DAY; service.now += POLL) {
      long began = service.now;
      cpu[(int) (began / SECOND)] += policy.denseShare(began) * POLL;
      policy
          .due(began, service)
          .ifPresent(
              purpose -> {
                searches.add(began);
                cpu[(int) (began / SECOND)] += SEARCH;
                service.now += SEARCH;
                policy.searched(purpose, began, service.now, SEARCH, truth.apply(began));
              });
    }
  }

  private double shareOfACore(long from, long to) {
    return Arrays.stream(cpu, (int) (from / SECOND), (int) (to / SECOND)).sum()
        / (double) (to - from);
  }

  private double largestShare(long span) {
    return LongStream.iterate(0, from -> from + span <= DAY, from -> from + span / 20)
        .mapToDouble(from -> shareOfACore(from, from + span))
        .max()
        .orElseThrow();
  }

  @Test
  void aServiceInWhichNothingSurvivesIsSearchedOnlyAsItStarts() {
    runADay(time -> NOTHING);

    assertThat(searches).hasSize(2).allMatch(time -> time < 10 * SECOND);
    assertThat(policy.denseShare(DAY)).isZero();
    assertThat(policy.pollGap(10 * SECOND)).isEqualTo(100);
    assertThat(policy.pollGap(DAY)).isEqualTo(1_000);
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 2", "8, 0, 9", "86400, 0, 16", "86400, 20, 2"})
  void theFirstSearchWaitsForTheStartButNotForALeakOfClasses(
      long loadingSeconds, int loaders, long first) {
    service.loadersPerSecond = loaders;
    service.loadsClassesUntil = loadingSeconds * SECOND;

    runADay(time -> NOTHING);

    assertThat(searches.get(0)).isBetween((first - 1) * SECOND, first * SECOND);
  }

  @Test
  void denseSamplesWaitForTheStartToo() {
    service.loadsClassesUntil = 8 * SECOND;

    runADay(time -> NOTHING);

    assertThat(shareOfACore(0, SECOND)).isPositive();
    assertThat(shareOfACore(2 * SECOND, 8 * SECOND)).isZero();
  }

  @Test
  void aHealthyServiceWhoseSessionsComeAndGoCostsAFifthOfAPerCent() {
    service.survivorsPerMilli = 1_000;

    runADay(time -> NOTHING);

    assertThat(shareOfACore(HOUR, DAY)).isBetween(0.0015, 0.0021);
  }

  @ParameterizedTest
  @CsvSource({"2, 16, false", "32, 1, true"})
  void growthIsSuddenOnlyIfManySamplesShowIt(int samples, int megabytes, boolean sudden) {
    service.sampleWeight = megabytes << 20;
    service.samplesInUse = samples;
    policy.searched(Cost.Purpose.INVESTIGATION, 2 * SECOND, 3 * SECOND, SEARCH, NOTHING);
    policy.searched(Cost.Purpose.INVESTIGATION, HOUR, HOUR + SECOND, SEARCH, NOTHING);
    service.now = HOUR + 15 * SECOND;

    assertThat(policy.due(service.now, service).isPresent()).isEqualTo(sudden);
  }

  @Test
  void aRisingCountStartsAnInvestigationAtOnceAndAKnownLeakCostsNoMoreThanHealth() {
    service.survivorsPerMilli = 1_000;
    service.countsRiseFrom = 10 * HOUR;

    runADay(time -> time < 10 * HOUR ? NOTHING : LEAK);

    assertThat(searches)
        .filteredOn(time -> time > 10 * HOUR && time < 10 * HOUR + 90 * SECOND)
        .hasSizeGreaterThanOrEqualTo(8);
    assertThat(shareOfACore(11 * HOUR, DAY)).isLessThan(0.0021);
  }

  @Test
  void growthThatSamplesHaveMissedIsSearchedAtOnceAndBrieflyIfItIsNothing() {
    service.samplesFallBehindAt = HOUR;

    runADay(time -> NOTHING);

    assertThat(searches).hasSize(4);
    assertThat(searches.get(2)).isBetween(HOUR, HOUR + SECOND);
  }

  @Test
  void growthThatComesAndGoesTakesATenthOfACoreAndAMinuteInAnHourAtMost() {
    service.survivorsPerMilli = 1_000;
    service.countsRiseFrom = 0;

    runADay(time -> new Answer(Set.of(), Set.of("holder " + time)));

    assertThat(largestShare(100 * SECOND)).isBetween(0.05, 0.108);
    assertThat(largestShare(HOUR) * HOUR).isBetween(30.0 * SECOND, 70.0 * SECOND);
    assertThat(shareOfACore(HOUR, DAY)).isLessThan(0.0075);
  }

  @Test
  void theCostsAddUpToAllSearches() {
    service.survivorsPerMilli = 1_000;

    runADay(time -> time < HOUR ? NOTHING : LEAK);

    assertThat(policy.costs())
        .extracting(Cost::purpose)
        .containsExactly(Cost.Purpose.WATCH, Cost.Purpose.INVESTIGATION);
    assertThat(policy.costs().stream().mapToLong(Cost::cpuTime).sum())
        .isEqualTo(searches.size() * SEARCH);
  }
}
