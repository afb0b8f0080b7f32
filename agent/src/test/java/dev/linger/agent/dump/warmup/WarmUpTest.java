package dev.linger.agent.dump.warmup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  private final List<String> ran = new ArrayList<>();
  private boolean room = true;

  @Test
  void itPausesWhenTheHeapFillsAndGoesOnWhereItWas() {
    Runnable fills = () -> room = !ran.add("first");
    WarmUp warmUp = new WarmUp(List.of(fills, () -> ran.add("second")), () -> room);

    assertThat(warmUp.advance()).isFalse();
    assertThat(warmUp.isSafe()).isFalse();
    room = true;
    assertThat(warmUp.advance()).isTrue();
    assertThat(ran).containsExactly("first", "second");
  }

  @Test
  void onceItIsDoneAFullHeapIsSafe() {
    WarmUp warmUp = new WarmUp(List.of(() -> room = false), () -> room);

    assertThat(warmUp.advance()).isTrue();
    assertThat(warmUp.isSafe()).isTrue();
  }

  @Test
  void aStepThatRanOutOfMemoryRunsAgain() {
    Runnable failsOnce =
        () -> {
          ran.add("attempt");
          if (ran.size() == 1) {
            throw new OutOfMemoryError();
          }
        };
    WarmUp warmUp = new WarmUp(List.of(failsOnce), () -> room);

    assertThatThrownBy(warmUp::advance).isInstanceOf(OutOfMemoryError.class);
    assertThat(warmUp.advance()).isTrue();
    assertThat(ran).hasSize(2);
  }
}
