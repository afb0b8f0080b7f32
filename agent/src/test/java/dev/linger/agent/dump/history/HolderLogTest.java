package dev.linger.agent.dump.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.chains.RootSearch;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.HolderHistory;
import dev.linger.events.RootPath;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HolderLogTest {
  private static final long MINUTE = 60_000;

  private final HolderLog log = new HolderLog();

  private static Holder holder(String name, long bytes, Holder.Accuracy accuracy) {
    RootPath path = new RootPath(RootPath.Kind.LOCAL, name, false, List.of());
    return new Holder(name, path, bytes, 1, -1, accuracy, List.of(), List.of(), List.of());
  }

  private void search(long time, boolean complete, Holder... holders) {
    search(time, 0, complete, holders);
  }

  private void search(long time, long millis, boolean complete, Holder... holders) {
    Set<Holder> cutShort =
        Stream.of(holders)
            .filter(holder -> holder.accuracy() == Holder.Accuracy.AT_LEAST)
            .collect(Collectors.toSet());
    log.add(
        new HeapTotal(time, 0, 0, 0, 0, false, complete, false, false),
        new RootSearch.Sums(List.of(holders), 0, 0, 0, 0, Set.of(), cutShort, Map.of(), List.of()),
        millis);
  }

  @Test
  void aHolderThatHasGoneIsEmptyButOneThatWasNotFinishedIsUnknown() {
    search(1, true, holder("batch", 500, Holder.Accuracy.COUNTED));
    search(2, false, holder("batch", 100, Holder.Accuracy.AT_LEAST));
    search(3, false);
    search(4, true);
    assertThat(log.histories())
        .singleElement()
        .returns(List.of(1L, 4L), HolderHistory::times)
        .returns(List.of(500L, 0L), HolderHistory::bytes);
  }

  @Test
  void whatTheLastSearchFoundBeyondAHoldersPeakIsRecentGrowth() {
    search(
        1,
        true,
        holder("batch", 900, Holder.Accuracy.COUNTED),
        holder("leak", 500, Holder.Accuracy.COUNTED));
    search(
        2,
        true,
        holder("batch", 100, Holder.Accuracy.COUNTED),
        holder("leak", 500, Holder.Accuracy.COUNTED));
    assertThat(log.recentGrowth(name -> false)).isZero();

    search(
        3,
        true,
        holder("batch", 800, Holder.Accuracy.COUNTED),
        holder("leak", 570, Holder.Accuracy.COUNTED));

    assertThat(log.recentGrowth(name -> false)).isEqualTo(70);
    assertThat(log.recentGrowth("leak"::equals)).isZero();
  }

  @Test
  void anEarlierSearchIsDatedByItsMiddleUnlessTheNextWasAskedForBeforeThat() {
    search(1_000, 800, true, holder("leak", 14, Holder.Accuracy.COUNTED));
    search(2_000, 800, true, holder("leak", 21, Holder.Accuracy.COUNTED));
    search(2_100, 800, true, holder("leak", 22, Holder.Accuracy.COUNTED));

    assertThat(log.totals()).extracting(HeapTotal::time).containsExactly(1_400L, 2_099L, 2_100L);
    assertThat(log.histories())
        .singleElement()
        .returns(List.of(1_400L, 2_099L, 2_100L), HolderHistory::times)
        .returns(List.of(14L, 21L, 22L), HolderHistory::bytes);
  }

  @Test
  void itKnowsWhenACollectionLastGainedAnEntry() {
    long[] entries = {10, 50, 50, 48};
    for (int time = 0; time < entries.length; time++) {
      RootPath path = new RootPath(RootPath.Kind.LOCAL, "shards", false, List.of());
      search(
          time,
          true,
          new Holder(
              "shards",
              path,
              900,
              1,
              entries[time],
              Holder.Accuracy.COUNTED,
              List.of(),
              List.of(),
              List.of()));
    }

    assertThat(log.histories()).extracting(HolderHistory::lastNewEntry).containsExactly(1L);
  }

  @Test
  void aMonthKeepsItsStartAndItsLastMinutesInBoundedMemory() {
    long end = 30 * 24 * 60;
    for (long minute = 1; minute <= end; minute++) {
      search(
          minute * MINUTE,
          true,
          holder("leak", 1000 + minute, Holder.Accuracy.COUNTED),
          holder("passing " + minute, 10, Holder.Accuracy.COUNTED));
    }
    assertThat(log.totals()).hasSize(HolderLog.MOST_SEARCHES);
    assertThat(log.histories()).hasSizeLessThanOrEqualTo(HolderLog.MOST_HOLDERS);
    HolderHistory leak =
        log.histories().stream().filter(h -> h.holder().equals("leak")).findFirst().orElseThrow();
    assertThat(leak.times()).startsWith(MINUTE).endsWith((end - 1) * MINUTE, end * MINUTE);
    assertThat(leak.times()).filteredOn(t -> t > (end - 30) * MINUTE).hasSizeGreaterThan(8);
    assertThat(leak.bytes()).isEqualTo(leak.times().stream().map(t -> 1000 + t / MINUTE).toList());
  }
}
