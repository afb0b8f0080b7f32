package dev.linger.agent.offheap.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.agent.host.Clock;
import dev.linger.agent.offheap.state.HookTable.Entry;
import dev.linger.agent.offheap.state.HookTable.Kind;
import dev.linger.agent.offheap.state.HookTable.Resource;
import dev.linger.agent.sampling.Sites;
import dev.linger.events.Category;
import dev.linger.events.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LibrarySamplesTest {
  private static final List<String> JAVA = List.of("org.db.Jni.open", "com.shop.Orders.find:3");

  private long nanos;
  private final Clock clock = new Clock(() -> nanos, () -> 0);
  private final Table table = new Table();
  private final List<String> unhooked = new ArrayList<>();
  private final LibrarySamples samples =
      new LibrarySamples(
          table,
          clock,
          new Sites(64),
          () -> true,
          (resource, library) -> unhooked.add(resource + " in " + library));

  private static final class Table implements HookTable {
    final Map<Integer, Entry> entries = new HashMap<>();
    final int[] serials = new int[SLOTS];
    final Map<Resource, Rate> rates = new EnumMap<>(Resource.class);
    final Map<Resource, String> unhooked = new EnumMap<>(Resource.class);

    final Map<Integer, Long> callers = new HashMap<>();
    final List<Integer> wanted = new ArrayList<>();
    Set<Long> freedUnseen = Set.of();
    String releaser = "main";

    void put(int slot, Kind kind, long size, long weight, List<String> frames) {
      serials[slot]++;
      entries.put(
          slot, new Entry(kind, slot, size, weight, 1_000, !frames.isEmpty(), "worker", frames));
    }

    void putOfJavaThread(int slot, long ageMillis, List<String> frames) {
      serials[slot]++;
      entries.put(slot, new Entry(Kind.BLOCK, slot, slot, slot, ageMillis, true, "worker", frames));
    }

    @Override
    public long hookLibraries(boolean all) {
      return 1;
    }

    @Override
    public Optional<String> unhookedIn(Resource resource) {
      return Optional.ofNullable(unhooked.get(resource));
    }

    @Override
    public Rate rate(Resource resource) {
      return rates.getOrDefault(resource, new Rate(0, 0));
    }

    @Override
    public void rate(Resource resource, Rate rate) {
      rates.put(resource, rate);
    }

    @Override
    public void serials(int[] copy) {
      Arrays.setAll(copy, slot -> entries.containsKey(slot) ? serials[slot] : 0);
    }

    @Override
    public Optional<Entry> read(int slot, int serial) {
      return Optional.ofNullable(entries.get(slot));
    }

    @Override
    public long caller(int slot, int serial) {
      return callers.getOrDefault(slot, 1L);
    }

    @Override
    public String releaser(int slot) {
      return releaser;
    }

    @Override
    public void wantStackLike(int slot, int serial) {
      wanted.add(slot);
    }

    @Override
    public Set<Long> freedAmong(Map<Long, Long> sizesByAddress) {
      return freedUnseen;
    }

    @Override
    public void drop(int slot, int serial) {
      entries.remove(slot);
    }

    @Override
    public void forget(long address, long size) {}

    @Override
    public String describe(long caller) {
      return caller == 1 ? "libdb.so!open" : "libdb.so!read";
    }

    @Override
    public long resident(long address, long size) {
      return size / 4;
    }

    @Override
    public boolean isOpen(int descriptor) {
      return true;
    }

    @Override
    public void close() {}
  }

  private List<Sample> snapshot(long lastCollection) {
    samples.refresh();
    return samples.snapshot(Long.MAX_VALUE, new CleanedCallers.Collections(lastCollection, -1));
  }

  @Test
  void aSlotThatIsUsedAgainBetweenTwoPollsIsADeathAndABirth() {
    table.put(7, Kind.BLOCK, 100, 8_000, JAVA);
    assertThat(snapshot(0)).hasSize(1);

    table.put(7, Kind.BLOCK, 20_000, 20_000, JAVA);

    assertThat(snapshot(0)).singleElement().extracting(Sample::weight).isEqualTo(20_000L);
    assertThat(samples.turnover(60_000).get(0).died()).contains(8_000L);
  }

  @Test
  void evictionKeepsTheTotalAndFreesTheHooksSlots() {
    for (int slot = 0; slot < 5_000; slot++) {
      table.put(slot, Kind.BLOCK, 100, 8_000, JAVA);
    }

    samples.poll();

    assertThat(table.entries).hasSizeLessThanOrEqualTo(1_024);
    assertThat(samples.total(Resource.MEMORY).reserved()).isBetween(39_900_000L, 40_100_000L);
    assertThat(samples.total(Resource.MEMORY).count()).isBetween(399_000L, 401_000L);
  }

  @Test
  void whatACleanerMayYetFreeIsProvenOnlyByACollection() {
    table.put(1, Kind.BLOCK, 100, 100, JAVA);
    table.put(2, Kind.BLOCK, 100, 100, List.of());

    assertThat(snapshot(-1))
        .extracting(Sample::liveness)
        .containsExactly(Sample.Liveness.UNPROVEN, Sample.Liveness.PROVEN);
    assertThat(snapshot(Long.MAX_VALUE))
        .extracting(Sample::liveness)
        .containsOnly(Sample.Liveness.PROVEN);
  }

  @Test
  void onceACleanerHasFreedOneOfACallersBlocksAYoungCollectionProvesNothing() {
    table.put(1, Kind.BLOCK, 100, 100, JAVA);
    table.put(2, Kind.BLOCK, 100, 100, JAVA);
    table.put(3, Kind.BLOCK, 100, 100, List.of("org.db.Jni.open", "com.shop.Stock.count:8"));
    samples.poll();

    table.releaser = "Common-Cleaner";
    table.entries.remove(1);

    assertThat(snapshot(Long.MAX_VALUE))
        .extracting(Sample::liveness)
        .containsExactly(Sample.Liveness.UNPROVEN, Sample.Liveness.PROVEN);
  }

  @Test
  void aMappingCountsForWhatIsLeftOfItAndInMemory() {
    table.put(1, Kind.MAPPING, 40_000, 40_000, JAVA);
    samples.poll();
    table.entries.put(1, new Entry(Kind.MAPPING, 1, 8_000, 8_000, 0, true, "worker", JAVA));

    assertThat(snapshot(0)).singleElement().extracting(Sample::weight).isEqualTo(8_000L);
    assertThat(samples.levels().mappings()).isEqualTo(2_000);
  }

  @Test
  void whatALibraryThatIsLeftOutAllocatesThroughARuntimeIsDropped() {
    table.put(1, Kind.BLOCK, 65_536, 65_536, JAVA);
    table.callers.put(1, 0L);

    assertThat(snapshot(0)).isEmpty();
    assertThat(table.entries).isEmpty();
  }

  @Test
  void aJavaThreadsBlockWithoutAStackGetsThatOfTheLiveBlockClosestInAge() {
    nanos = 60_000_000_000L;
    List<String> other = List.of("org.db.Jni.open", "com.shop.Stock.count:8");
    table.putOfJavaThread(1, 30_000, List.of());
    table.putOfJavaThread(2, 1_000, List.of());
    samples.poll();
    table.putOfJavaThread(3, 29_000, JAVA);
    table.putOfJavaThread(4, 2_000, other);
    table.put(5, Kind.BLOCK, 5, 5, List.of());

    assertThat(snapshot(0))
        .extracting(sample -> sample.size() + " " + sample.site().caller())
        .containsExactlyInAnyOrder(
            "1 com.shop.Orders.find:3",
            "2 com.shop.Stock.count:8",
            "3 com.shop.Orders.find:3",
            "4 com.shop.Stock.count:8",
            "5 libdb.so!open");
  }

  @Test
  void aBlockThatHasBeenFreedLendsItsStackToNoLaterOne() {
    table.putOfJavaThread(1, 1_000, JAVA);
    samples.poll();
    table.entries.remove(1);
    samples.poll();
    table.putOfJavaThread(2, 1_000, List.of());

    assertThat(snapshot(0))
        .extracting(sample -> sample.size() + " " + sample.site().caller())
        .containsExactly("2 libdb.so!open");
  }

  @Test
  void codeThatNeverHasAStackGoesWithWhatItsThreadTookFromTheLibraryAtTheSameTime() {
    nanos = 60_000_000_000L;
    table.putOfJavaThread(1, 30_010, JAVA);
    table.putOfJavaThread(2, 30_000, List.of());
    table.putOfJavaThread(3, 10_000, List.of());
    table.callers.putAll(Map.of(2, 2L, 3, 2L));

    assertThat(snapshot(0))
        .extracting(sample -> sample.size() + " " + sample.site().caller())
        .containsExactlyInAnyOrder(
            "1 com.shop.Orders.find:3", "2 com.shop.Orders.find:3", "3 libdb.so!read");
  }

  @Test
  void itAlsoDoesIfThatNeighbourHadToBorrowItsOwnStack() {
    nanos = 60_000_000_000L;
    table.putOfJavaThread(1, 10_010, List.of());
    table.putOfJavaThread(2, 10_000, List.of());
    table.putOfJavaThread(3, 30_000, JAVA);
    table.callers.put(1, 2L);

    assertThat(snapshot(0))
        .hasSize(3)
        .allMatch(sample -> sample.site().caller().equals("com.shop.Orders.find:3"));
  }

  /**
   * Otherwise a site would get the births of such blocks and not their deaths, and seem to grow.
   */
  @Test
  void itsDeathCountsForTheSameSite() {
    table.putOfJavaThread(1, 1_000, List.of());
    table.putOfJavaThread(2, 1_000, JAVA);
    samples.poll();
    table.entries.remove(1);
    samples.poll();

    assertThat(samples.turnover(60_000))
        .singleElement()
        .satisfies(row -> assertThat(row.site().stack()).containsAll(JAVA));
  }

  @Test
  void aStackIsWantedOnlyWhileAJavaThreadsBlockHasNoRecentOneToBorrow() {
    nanos = 2_000_000_000L;
    table.put(1, Kind.BLOCK, 5, 5, List.of());
    table.putOfJavaThread(2, 1_000, List.of());
    table.putOfJavaThread(3, 1_000, JAVA);
    table.putOfJavaThread(4, 1_000, List.of());
    table.putOfJavaThread(5, 500, List.of());

    samples.poll();

    assertThat(table.wanted).containsExactly(2, 5);
  }

  @Test
  void aBlockThatTheAllocatorShowsAsFreeHasDied() {
    table.put(1, Kind.BLOCK, 100, 8_000, JAVA);
    table.put(2, Kind.BLOCK, 100, 9_000, JAVA);
    table.freedUnseen = Set.of(1L);

    assertThat(snapshot(0)).singleElement().extracting(Sample::weight).isEqualTo(9_000L);
    assertThat(samples.turnover(60_000).get(0).died()).contains(8_000L);
    assertThat(table.entries).containsOnlyKeys(2);
  }

  @Test
  void aFreeWithoutAHookTurnsOnlyMallocOffWithOneLine() {
    table.put(1, Kind.BLOCK, 100, 100, JAVA);
    table.put(2, Kind.SOCKET, 256, 256, JAVA);
    samples.poll();

    table.unhooked.put(Resource.MEMORY, "libdb.so");
    samples.poll();
    samples.poll();

    assertThat(snapshot(0))
        .extracting(sample -> sample.site().category())
        .containsExactly(Category.DESCRIPTOR);
    assertThat(table.rate(Resource.MEMORY).interval()).isZero();
    assertThat(unhooked).containsExactly("MEMORY in libdb.so");
  }
}
