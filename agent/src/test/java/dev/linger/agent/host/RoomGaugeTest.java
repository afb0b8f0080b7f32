package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RoomGaugeTest {
  private static final long MB = 1 << 20;

  private long free = 256 * MB;
  private long millis = -5_000;
  private long errors;
  private final RoomGauge room = new RoomGauge(256 * MB, () -> free, () -> millis * 1_000_000);

  /** Whether there is room after so long, with so much free. */
  private boolean after(long moreMillis, long freeMegabytes) {
    millis += moreMillis;
    free = freeMegabytes * MB;
    return room.hasRoom();
  }

  @Test
  void workStopsLongBeforeAHeapThatFillsQuicklyIsFull() {
    assertThat(after(10, 200)).isTrue();
    assertThat(after(10, 130)).isTrue();
    assertThat(after(10, 120)).isFalse();
    assertThat(room.isRunningOut()).isTrue();
  }

  @Test
  void aHeapThatStaysNearlyFullHasRoomAgainAndEarlyInEachCycleOfItsCollector() {
    after(10, 200);

    assertThat(after(2_000, 12)).isTrue();
    assertThat(after(100, 7)).isTrue();
    assertThat(after(100, 5)).isFalse();
    assertThat(after(100, 12)).isTrue();
  }

  @Test
  void atExitAnyRoomWillDo() {
    after(10, 200);
    assertThat(after(10, 4)).isFalse();

    room.exiting();

    assertThat(after(10, 4)).isTrue();
    assertThat(after(10, 1)).isFalse();
  }

  @Test
  void theLastDumpDoesNotGiveWayToTheLeakThatEndedTheJvmNorToItself() {
    after(10, 200);
    after(10, 2);

    room.exiting();

    after(10, 6);
    assertThat(room.isRunningOut()).isFalse();
    after(10, 2);
    assertThat(room.isRunningOut()).isFalse();
  }

  @Test
  void itStillGivesWayToThreadsThatGoOnFillingTheHeap() {
    room.exiting();

    after(10, 100);
    after(10, 40);

    assertThat(room.isRunningOut()).isTrue();
  }

  @Test
  void aHeapThatIsFullHasNoRoomHoweverLongThatLasts() {
    assertThat(after(60_000, 3)).isFalse();
    assertThat(after(60_000, 3)).isFalse();
    assertThat(room.isRunningOut()).isFalse();
  }

  @Test
  void afterAFailureWhatLooksFreeDoesNotCountUntilItChanges() {
    after(5_000, 20);
    room.ranOut();

    assertThat(after(60_000, 20)).isFalse();
    assertThat(after(100, 18)).isTrue();
  }

  @Test
  void soItIsAfterAnErrorOfTheApplicationUnlessMuchIsFree() {
    room.countErrorsWith(() -> errors);

    errors++;
    assertThat(after(5_000, 20)).isFalse();
    assertThat(after(60_000, 20)).isFalse();
    errors++;
    assertThat(after(100, 200)).isTrue();
  }
}
