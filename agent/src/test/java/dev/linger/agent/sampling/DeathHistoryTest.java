package dev.linger.agent.sampling;

import static dev.linger.agent.sampling.RootPaths.by;
import static dev.linger.agent.sampling.RootPaths.field;
import static dev.linger.agent.sampling.RootPaths.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Turnover;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class DeathHistoryTest {
  private static final int ROWS = 64;
  private static final String NO_HOLDER = "";

  private final DeathHistory deaths = new DeathHistory(ROWS);
  private final Sites sites = new Sites(8);
  private long now;

  private Tracked sample(String type, long weight) {
    Tracked sample =
        new Tracked(Category.HEAP, type, 1, weight, now, () -> List.of("Shop.add:1", "Shop.run:2"));
    sample.decode(sites);
    return sample;
  }

  private void die(String type, @Nullable RootPath path, long weight) {
    Tracked sample = sample(type, weight);
    if (path != null) {
      sample.judge(search(now + 1, Map.of(sample, by(path))));
    }
    deaths.died(sample, now + 5_000);
    now += 10_000;
  }

  private List<Turnover> rows() {
    List<Turnover> rows = deaths.snapshot(now);
    assertThat(rows).hasSizeLessThanOrEqualTo(ROWS).allMatch(row -> row.born().size() <= 96);
    return rows;
  }

  private static long sum(List<Long> bytes) {
    return bytes.stream().mapToLong(Long::longValue).sum();
  }

  private Map<String, Long> diedByHolder() {
    Map<String, Long> died = new HashMap<>();
    for (Turnover row : rows()) {
      died.merge(row.path() == null ? NO_HOLDER : row.path().holder(), sum(row.died()), Long::sum);
    }
    return died;
  }

  @Test
  void aRowSaysWhetherCollectionsHadShownMostOfItAlive() {
    die("Result", null, 1_000);
    assertThat(rows()).extracting(Turnover::proven).containsExactly(false);

    Tracked kept = sample("Result", 2_000);
    kept.evidence.survivedWholeCollection(now + 1);
    deaths.died(kept, now + 2);
    assertThat(rows()).extracting(Turnover::proven).containsExactly(true);
  }

  @Test
  void itStaysBoundedAndLosesNoBytes() {
    for (int i = 0; i < 5_000; i++) {
      die("Type" + i, null, 1_000);
    }

    assertThat(rows().stream().mapToLong(row -> sum(row.born())).sum()).isEqualTo(5_000_000);
    assertThat(diedByHolder()).isEqualTo(Map.of(NO_HOLDER, 5_000_000L));
  }

  @Test
  void aSiteKeepsItsDeathsThoughEverySearchCountsOtherInstancesOnItsPath() {
    for (int i = 0; i < 1_000; i++) {
      die("Session", field("CACHE", 100 + i), 1_000);
    }

    assertThat(diedByHolder()).isEqualTo(Map.of("Shop.CACHE", 1_000_000L));
    assertThat(rows()).allMatch(row -> row.site().stack().size() == 2);
  }

  @Test
  void holdersKeepTheirDeathsWhenTheirSitesAreFolded() {
    for (int i = 0; i < 1_000; i++) {
      die("Cached" + i, field("CACHE", 100), 1_000);
      die("Queued" + i, field("QUEUE", 100), 10);
      die("Unsearched" + i, null, 2_000);
    }

    assertThat(diedByHolder())
        .isEqualTo(Map.of("Shop.CACHE", 1_000_000L, "Shop.QUEUE", 10_000L, NO_HOLDER, 2_000_000L));
  }

  @Test
  void deathsThatNoSearchSawGoToTheHolderOfTheirSiteWhenItIsFolded() {
    die("Session", field("CACHE", 100), 10);
    die("Session", null, 30);
    for (int i = 0; i < 1_000; i++) {
      die("Type" + i, null, 1_000);
    }

    assertThat(diedByHolder()).containsEntry("Shop.CACHE", 40L);
  }

  @Test
  void ofTooManyHoldersTheHeaviestKeepTheirDeaths() {
    for (int i = 0; i < 1_000; i++) {
      die("Cached" + i, field("CACHE", 100), 100);
      die("Entry", field("FIELD" + i, 100), 200);
    }

    Map<String, Long> died = diedByHolder();
    assertThat(died).containsEntry("Shop.CACHE", 100_000L);
    assertThat(sum(List.copyOf(died.values()))).isEqualTo(300_000);
  }
}
