package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MetaspaceModelTest {
  @Test
  void theScaleFollowsMostStretchesAndIgnoresUnloadingAndTheJdksOwnClasses() {
    MetaspaceModel model = new MetaspaceModel();
    long metaspace = 50 << 20;
    double scale = model.update(metaspace);
    for (int stretch = 0; stretch < 10; stretch++) {
      metaspace += 2 * model.defined(300_000);
      metaspace += stretch == 3 ? 9 << 20 : stretch == 6 ? -(20 << 20) : 0;
      scale = model.update(metaspace);
    }

    assertThat(scale).isEqualTo(2);
  }

  @Test
  void stretchesInWhichOtherDataFillsMetaspaceDoNotSetTheScale() {
    MetaspaceModel model = new MetaspaceModel();
    long metaspace = 0;
    double scale = model.update(metaspace);
    for (int stretch = 0; stretch < 105; stretch++) {
      metaspace += (stretch < 100 ? 1 : 3) * model.defined(300_000);
      scale = model.update(metaspace);
    }

    assertThat(scale).isEqualTo(1);
  }
}
