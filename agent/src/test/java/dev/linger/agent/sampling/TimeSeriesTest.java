package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeSeriesTest {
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
}
