package dev.linger.agent.sampling;

import static dev.linger.agent.sampling.RootPaths.by;
import static dev.linger.agent.sampling.RootPaths.field;
import static dev.linger.agent.sampling.RootPaths.search;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.GcEvent;
import dev.linger.agent.source.Allocation;
import dev.linger.agent.source.AllocationSource;
import dev.linger.agent.source.Identity;
import dev.linger.agent.source.Survivor;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Sample;
import dev.linger.events.Turnover;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SamplerTest {
  private static final int CAPACITY = 64;
  private static final long WEIGHT = 1_000;
  private static final RootPath CACHE = field("CACHE", 1_000);

  private long millis;
  private long collections;
  private boolean withReferences = true;
  private final List<Object> kept = new ArrayList<>();
  private final ManualSource source = new ManualSource();
  private final Sampler sampler =
      new Sampler(
          Options.parse("samples=" + CAPACITY),
          source,
          new LocalProbes(),
          new Clock(() -> millis * 1_000_000, () -> millis),
          new Distributions());

  private static final class ManualSource implements AllocationSource {
    @Nullable Sink sink;
    int survived;
    int diedYoung;

    @Override
    public void connect(Sink sink, Clock clock) {
      this.sink = sink;
    }

    @Override
    public void enable(boolean on) {}

    @Override
    public void steer(long now, @Nullable GcEvent gc, Iterable<? extends Survivor> survivors) {}

    @Override
    public void survived(int origin, long now) {
      survived++;
    }

    @Override
    public void diedYoung(int origin) {
      diedYoung++;
    }

    @Override
    public Status status() {
      return new Status(Run.Source.JVM, "", WEIGHT, 0, List.of());
    }

    @Override
    public void close() {}
  }

  /** Samples so many objects, a millisecond apart, and keeps them. */
  private void allocate(int count, String frame) {
    for (int i = 0; i < count; i++) {
      Object object = new byte[16];
      kept.add(object);
      requireNonNull(source.sink)
          .sampled(
              new Allocation(
                  withReferences ? Identity.of(object) : Identity.of(object).withoutObject(),
                  32,
                  WEIGHT,
                  0,
                  Thread.currentThread(),
                  ++millis,
                  () -> List.of(frame),
                  new WeakReference<>(new Object()),
                  0));
    }
    sampler.drain(Duration.ZERO);
  }

  private void allocate(int count) {
    allocate(count, "com.shop.Cache.put:7");
  }

  private void collect() {
    System.gc();
    millis += 1_000;
    sampler.maintain(++collections, null, () -> 0);
  }

  private void searchAndReach(int count) {
    Map<Tracked, Reachability.Paths> reached = new HashMap<>();
    sampler.targets().subList(0, count).forEach(sample -> reached.put(sample, by(CACHE)));
    sampler.learn(search(++millis, reached), 0);
  }

  private Sampler.Snapshot snapshot() {
    return sampler.snapshot(millis, /* emitAll= */ false);
  }

  @Test
  void aNewSampleIsReportedOnlyOnRequestUntilACollectionHasExaminedIt() {
    allocate(3);
    assertThat(snapshot().objects()).isEmpty();
    assertThat(sampler.snapshot(millis, /* emitAll= */ true).objects())
        .hasSize(3)
        .allMatch(sample -> sample.liveness() == Sample.Liveness.FRESH);

    collect();

    assertThat(snapshot().objects())
        .hasSize(3)
        .allMatch(sample -> sample.liveness() == Sample.Liveness.UNPROVEN)
        .allMatch(sample -> sample.collections() == 1);
    assertThat(source.survived).isEqualTo(3);
  }

  @Test
  void garbageTakesNoPlaceAndNoWeightFromSurvivors() {
    allocate(CAPACITY);
    collect();
    allocate(200);
    kept.subList(CAPACITY, kept.size()).clear();

    collect();

    assertThat(snapshot().objects()).hasSize(CAPACITY).allMatch(s -> s.weight() == WEIGHT);
    assertThat(snapshot().turnover()).isEmpty();
    assertThat(source.diedYoung).isPositive();
  }

  @Test
  void aFullQueueStillStandsForAllSurvivingBytes() {
    for (int i = 0; i < 4; i++) {
      allocate(100);
      collect();
    }

    assertThat(sampler.survivors()).isEqualTo(CAPACITY);
    assertThat(sampler.survivingBytes()).isCloseTo(400 * WEIGHT, within(1L));
  }

  @Test
  void aSearchProvesWhatItReachesAndMarksWhatItMisses() {
    allocate(5);
    collect();

    searchAndReach(2);

    assertThat(snapshot().objects())
        .filteredOn(sample -> sample.liveness() == Sample.Liveness.PROVEN)
        .extracting(Sample::path)
        .containsExactly(CACHE, CACHE);
    assertThat(snapshot().objects())
        .filteredOn(sample -> sample.liveness() == Sample.Liveness.UNREACHED)
        .hasSize(3);
  }

  @Test
  void aSampleThatASearchReachesNeedsNoCollection() {
    allocate(4);

    searchAndReach(4);

    assertThat(sampler.survivors()).isEqualTo(4);
  }

  @Test
  void aSurvivorThatDiesEntersTheHistoryWithItsHolder() {
    allocate(4);
    searchAndReach(4);
    kept.clear();

    collect();

    assertThat(sampler.survivors()).isZero();
    assertThat(snapshot().turnover()).extracting(Turnover::path).containsExactly(CACHE);
    assertThat(snapshot().turnover().get(0).died().stream().mapToLong(Long::longValue).sum())
        .isEqualTo(4 * WEIGHT);
  }

  @Test
  void aSnapshotLeavesOutWhatWasBornAfterItsMoment() {
    allocate(2);
    long moment = millis;
    allocate(3);
    collect();

    assertThat(sampler.snapshot(moment, /* emitAll= */ false).objects()).hasSize(2);
    assertThat(sampler.weightBornSince(moment + 1)).isEqualTo(3.0 * WEIGHT);
  }

  @Test
  void theProfilersOwnObjectsAreDropped() {
    allocate(3, "dev.linger.agent.boot.Agent.premain:1");

    collect();

    assertThat(sampler.survivors()).isZero();
  }

  @Test
  void aSampleWithoutAReferenceIsNoSurvivorUntilASearchRecognisesItsObject() {
    withReferences = false;
    allocate(5);
    collect();
    assertThat(snapshot().objects()).isEmpty();
    assertThat(sampler.weightBornSince(0)).isEqualTo(5 * WEIGHT);

    for (int i = 0; i < 2; i++) {
      WatchedObject watched = requireNonNull(sampler.targets().get(i).object());
      assertThat(watched.recognise(new byte[17])).isFalse();
      assertThat(watched.recognise(kept.get(i))).isTrue();
    }
    searchAndReach(2);

    assertThat(snapshot().objects()).hasSize(2).allMatch(Sample::isLive);
    assertThat(source.diedYoung).isEqualTo(3);
    kept.clear();
    collect();
    assertThat(snapshot().objects()).isEmpty();
  }

  @Test
  void theSamplesSpeakOnlyForTheTimeThatACollectionOrASearchHasExamined() {
    allocate(10);
    millis += 5_000;
    assertThat(sampler.knownUntil(0)).isEqualTo(millis);

    allocate(2_000);
    long allocated = millis;
    millis += 5_000;

    assertThat(sampler.knownUntil(0)).isBetween(5_000L, allocated);
    assertThat(sampler.knownUntil(allocated + 1)).isEqualTo(millis);
    collect();
    assertThat(sampler.knownUntil(0)).isEqualTo(millis);
  }
}
