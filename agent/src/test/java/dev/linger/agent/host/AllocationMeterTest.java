package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AllocationMeterTest {
  private final AllocationMeter meter = new AllocationMeter();

  private static GcEvent collection(long id, long before, long after) {
    return new GcEvent(id, "young", 0, 0, before, after, 1_000);
  }

  @Test
  void whatWasThereAtTheStartDoesNotCount() {
    assertThat(meter.read(500, null, 0)).isZero();
    assertThat(meter.read(530, null, 0)).isEqualTo(30);
    assertThat(meter.read(530, null, 0)).isEqualTo(30);
  }

  @Test
  void itCountsTheRiseOnBothSidesOfACollection() {
    meter.read(500, null, 0);

    assertThat(meter.read(120, collection(1, 600, 100), 0)).isEqualTo(100 + 20);
  }

  @Test
  void aCollectionThatIsReportedAfterTheHeapHasFallenIsNoWork() {
    meter.read(600, null, 0);

    assertThat(meter.read(100, null, 0)).isZero();
    assertThat(meter.read(100, collection(1, 600, 100), 0)).isZero();
    assertThat(meter.read(130, null, 0)).isEqualTo(30);
  }

  @Test
  void collectionsBetweenTwoReadingsCountLikeTheLastOne() {
    meter.read(100, collection(1, 100, 100), 0);

    assertThat(meter.read(100, collection(4, 600, 100), 0)).isEqualTo(3 * 500);
  }

  @Test
  void whatLingerAllocatesDoesNotCountEvenIfTheHeapShowsItLater() {
    meter.read(500, null, 1_000);

    assertThat(meter.read(560, null, 1_100)).isZero();
    assertThat(meter.read(600, null, 1_100)).isZero();
    assertThat(meter.read(630, null, 1_100)).isEqualTo(30);
  }
}
