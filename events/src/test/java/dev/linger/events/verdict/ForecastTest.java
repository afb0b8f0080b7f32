package dev.linger.events.verdict;

import static dev.linger.events.verdict.Simulation.MB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.linger.events.Category;
import dev.linger.events.Emission;
import dev.linger.events.verdict.measure.Headroom;
import org.junit.jupiter.api.Test;

class ForecastTest {
  @Test
  void metaspaceIsFullWhenWhatIsCommittedReachesItsLimitHoweverLittleIsUsed() {
    Emission emission = new Simulation(1, 20).metaspace(48 * MB, t -> 8 * MB + t * MB).emission();

    assertThat(new Headroom(emission).secondsUntilFull(Category.CLASS_LOADER, MB / 5))
        .isEqualTo(20);
  }
}
