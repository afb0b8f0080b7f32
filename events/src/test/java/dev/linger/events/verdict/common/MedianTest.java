package dev.linger.events.verdict.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MedianTest {
  @Test
  void isTheMiddleValueInAnyOrder() {
    assertThat(Median.of(9, -1, 4, 100, 2)).isEqualTo(4);
  }

  @Test
  void isTheLowerOfTwoInTheMiddle() {
    assertThat(Median.of(List.of(40L, 10L, 30L, 20L))).isEqualTo(20);
  }
}
