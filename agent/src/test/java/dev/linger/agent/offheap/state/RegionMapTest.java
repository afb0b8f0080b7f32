package dev.linger.agent.offheap.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Site;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RegionMapTest {
  private static final int PAGES = 24;

  enum Kind {
    RESERVE,
    COMMIT,
    UNCOMMIT,
    RELEASE
  }

  record Change(Kind kind, int start, int end, Site site) {}

  @Provide
  Arbitrary<List<Change>> changes() {
    return Combinators.combine(
            Arbitraries.of(Kind.class),
            Arbitraries.integers().between(0, PAGES),
            Arbitraries.integers().between(0, PAGES),
            Arbitraries.of("a", "b"))
        .as(
            (kind, one, other, frame) ->
                new Change(
                    kind,
                    Math.min(one, other),
                    Math.max(one, other),
                    new Site(Category.EXTERNAL, "memory", List.of(frame))))
        .list()
        .ofMaxSize(30);
  }

  @Property(seed = "1", tries = 2_000)
  void agreesWithAPageByPageModel(@ForAll("changes") List<Change> changes) {
    RegionMap map = new RegionMap();
    Site[] reserved = new Site[PAGES];
    Site[] committed = new Site[PAGES];
    for (Change change : changes) {
      switch (change.kind()) {
        case RESERVE -> map.reserve(change.start(), change.end(), change.site());
        case COMMIT -> map.commit(change.start(), change.end(), change.site());
        case UNCOMMIT -> map.uncommit(change.start(), change.end());
        case RELEASE -> map.release(change.start(), change.end());
      }
      for (int page = change.start(); page < change.end(); page++) {
        reserved[page] =
            change.kind() == Kind.RESERVE
                ? change.site()
                : change.kind() == Kind.RELEASE ? null : reserved[page];
        committed[page] =
            change.kind() == Kind.COMMIT && reserved[page] != null ? change.site() : null;
      }
    }

    Site[] reservedInMap = new Site[PAGES];
    Site[] committedInMap = new Site[PAGES];
    for (RegionMap.Region region : map.regions()) {
      Arrays.fill(reservedInMap, (int) region.start(), (int) region.end(), region.site());
      for (RegionMap.Piece piece : region.pieces().values()) {
        Arrays.fill(committedInMap, (int) piece.start(), (int) piece.end(), piece.site());
        RegionMap.Piece next = region.pieces().get(piece.end());
        assertThat(next == null ? null : next.site())
            .as("neighbours with one stack merge")
            .isNotEqualTo(piece.site());
      }
    }
    assertThat(reservedInMap).isEqualTo(reserved);
    assertThat(committedInMap).isEqualTo(committed);
    assertThat(map.regions().stream().mapToLong(RegionMap.Region::size).sum())
        .isEqualTo(Stream.of(reserved).filter(Objects::nonNull).count());
    assertThat(map.regions().stream().mapToLong(RegionMap.Region::committed).sum())
        .isEqualTo(Stream.of(committed).filter(Objects::nonNull).count());
  }

  @Test
  void aRegionCanBeNamedAfterItIsReserved() {
    RegionMap map = new RegionMap();
    map.reserve(100, 200, new Site(Category.EXTERNAL, "reserved memory", List.of("a")));

    map.label(150, "index");

    assertThat(map.at(100).site()).isEqualTo(new Site(Category.EXTERNAL, "index", List.of("a")));
  }
}
