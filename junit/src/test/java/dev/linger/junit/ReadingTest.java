package dev.linger.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Category;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Estimate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReadingTest {
  private static final Site SITE = new Site(Category.HEAP, "long[]", List.of("a.B.make:1"));

  private static Reading reading(long repetitions, long sampled, long exact) {
    Size size = Size.of(new Estimate((double) sampled, sampled * 256.0));
    LiveSite site = new LiveSite(SITE, null, "", size, -1, 1, 1, 0, 0, false);
    return new Reading(repetitions, List.of(site), Map.of("long[]", exact));
  }

  private static List<Reading.GrowingSite> leaks(long first, long second, long third) {
    return Reading.leaks(
        List.of(
            reading(1000, first, first),
            reading(2000, second, second),
            reading(4000, third, third)));
  }

  @Test
  void growthInEveryRoundIsALeakAtTheLastRoundsRate() {
    assertThat(leaks(50_000, 74_000, 122_000))
        .extracting(Reading.GrowingSite::bytesPerRepetition)
        .containsExactly(24.0);
  }

  @Test
  void growthThatEndsIsNoLeak() {
    assertThat(leaks(24_000, 48_000, 48_000)).isEmpty();
  }

  @Test
  void growthWithinSamplingNoiseIsNoLeak() {
    assertThat(leaks(1_000_000, 1_030_000, 1_060_000)).isEmpty();
  }

  @Test
  void growthThatTheHistogramDeniesIsNoLeak() {
    assertThat(
            Reading.leaks(
                List.of(
                    reading(1000, 24_000, 900_000),
                    reading(2000, 48_000, 900_000),
                    reading(4000, 96_000, 900_000))))
        .isEmpty();
  }

  @Test
  void theHistogramSpellsTypesAsSourceDoes() {
    String histogram =
        """
         num     #instances         #bytes  class name (module)
           1:          9000         400000  [B (java.base@17)
           2:            10            240  [[Lcom.shop.Line;
           3:             2             32  List
        Total          9012         400272
        """;

    assertThat(ClassHistogram.parse(histogram))
        .containsOnly(
            entry("byte[]", 400_000L), entry("com.shop.Line[][]", 240L), entry("List", 32L));
  }
}
