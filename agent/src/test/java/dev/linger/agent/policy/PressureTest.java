package dev.linger.agent.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PressureTest {
  private static List<Long> warnings(long millis, java.util.function.LongUnaryOperator usedAt) {
    Pressure pressure = new Pressure();
    return LongStream.iterate(0, now -> now < millis, now -> now + 100)
        .filter(now -> pressure.isRising(now, usedAt.applyAsLong(now), 10_000))
        .map(usedAt)
        .boxed()
        .toList();
  }

  @Test
  void aSlowLeakIsDumpedEachTimeThatHalfTheRoomHasGone() {
    assertThat(warnings(1_000_000, now -> now / 100)).containsExactly(7_500L, 8_750L, 9_375L);
  }

  @Test
  void aFastLeakIsDumpedWhileThereIsStillTime() {
    assertThat(warnings(4_000, now -> now * 10 / 4).get(0)).isLessThan(5_000);
  }

  @Test
  void aHeapThatStaysFullIsDumpedOnce() {
    assertThat(warnings(3_600_000, now -> 8_000)).hasSize(1);
  }
}
