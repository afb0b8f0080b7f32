package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Turnover;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryBoundsTest {
  @Test
  void aSeriesStaysBoundedAndSpansTheWholeRunEvenly() {
    TimeSeries<Integer> series = new TimeSeries<>();

    IntStream.range(0, 100_000).forEach(series::add);

    List<Integer> points = series.snapshot();
    assertThat(points).hasSizeBetween(128, 258).startsWith(0).endsWith(99_999).isSorted();
    assertThat(
            IntStream.range(1, points.size())
                .map(i -> points.get(i) - points.get(i - 1))
                .max()
                .orElseThrow())
        .isLessThan(1_000);
  }

  @Test
  void theDeathHistoryStaysBoundedAndLosesNoBytes() {
    DeathHistory deaths = new DeathHistory();
    Sites sites = new Sites(8);
    for (int i = 0; i < 5_000; i++) {
      Tracked sample = new Tracked(Category.HEAP, "Type" + i, 1, 1_000, i * 10_000L, null);
      sample.decode(sites);
      deaths.died(sample, sample.bornAt() + 5_000);
    }

    List<Turnover> rows = deaths.snapshot(50_000_000);

    assertThat(rows).hasSizeLessThanOrEqualTo(768).allMatch(row -> row.born().size() <= 96);
    assertThat(rows.stream().flatMap(row -> row.born().stream()).mapToLong(Long::longValue).sum())
        .isEqualTo(5_000_000);
    assertThat(rows.stream().flatMap(row -> row.died().stream()).mapToLong(Long::longValue).sum())
        .isEqualTo(5_000_000);
  }
}
