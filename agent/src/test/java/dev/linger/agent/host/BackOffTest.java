package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BackOffTest {
  private static final long MILLISECOND = 1_000_000;

  private long now = -5_000 * MILLISECOND;
  private boolean room;
  private final BackOff backOff = new BackOff(() -> now, () -> room);

  @Test
  void aFullHeapAloneHoldsNothingBack() {
    assertThat(backOff.allowsWork()).isTrue();
  }

  @Test
  void aQuickFailureHoldsWorkBackForASecond() {
    backOff.failed(now - MILLISECOND);

    assertHeldBackFor(1_000);
  }

  @Test
  void aSlowFailureHoldsWorkBackTenTimesAsLongAsItTook() {
    backOff.failed(now - 3_000 * MILLISECOND);

    assertHeldBackFor(30_000);
  }

  @Test
  void workGoesOnAsSoonAsThereIsRoom() {
    backOff.failed(now);
    room = true;

    assertThat(backOff.allowsWork()).isTrue();
  }

  private void assertHeldBackFor(long millis) {
    now += (millis - 1) * MILLISECOND;
    assertThat(backOff.allowsWork()).isFalse();
    now += MILLISECOND;
    assertThat(backOff.allowsWork()).isTrue();
  }
}
