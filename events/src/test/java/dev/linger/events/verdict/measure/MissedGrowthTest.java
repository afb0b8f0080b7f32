package dev.linger.events.verdict.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Generation;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Searches at times 1 and 4 find that a holder has gained 60 bytes, and its samples begin at 3. */
class MissedGrowthTest {
  private static final Map<Long, Double> SEARCHES = Map.of(1L, 0.0, 4L, 60.0);

  @Test
  void evenGrowthOfTheHeapIsEvenGrowthOfTheHolder() {
    assertThat(dated(true, 500, 525, 550, 575).values()).containsExactly(0.0, 20.0, 40.0, 60.0);
  }

  @Test
  void aStepStaysAStep() {
    assertThat(dated(true, 500, 500, 560, 560).values()).containsExactly(0.0, 0.0, 60.0, 60.0);
  }

  @Test
  void aHeapThatGainedFarMoreOrLessSaysNothingOfTheHolder() {
    assertThat(dated(true, 500, 600, 700, 800)).isEqualTo(SEARCHES);
    assertThat(dated(true, 500, 505, 510, 515)).isEqualTo(SEARCHES);
  }

  @Test
  void samplesThatMissedNothingAreLeftToSayIt() {
    assertThat(dated(false, 500, 520, 540, 560)).isEqualTo(SEARCHES);
  }

  private static NavigableMap<Long, Double> dated(boolean partial, long... heap) {
    List<Generation> generations = new ArrayList<>();
    for (int time = 1; time <= heap.length; time++) {
      generations.add(new Generation(time, time, time, heap[time - 1], 0, 0, 0, 0, -1, -1, 0, 0));
    }
    Site site = new Site(Category.HEAP, "shop.Item", List.of());
    Sample.Liveness alive = Sample.Liveness.PROVEN;
    Sample sample =
        new Sample(site, 16, 16, 1, 3, -1, "main", 1, 0, 1, -1, partial, alive, null, null, 0);
    return MissedGrowth.dated(new TreeMap<>(SEARCHES), List.of(sample), generations);
  }
}
