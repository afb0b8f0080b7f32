package dev.linger.agent.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.agent.host.RoomGauge;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class VmThreadTest {
  private final VmThread vmThread = new VmThread(new RoomGauge(), failure -> {});

  @Test
  void anOperationThatFailsHandsOverItsExceptionAndEndsTheSafepoint() {
    IllegalStateException failure = new IllegalStateException("no");
    AtomicReference<Safepoint> leaked = new AtomicReference<>();

    assertThatThrownBy(
            () ->
                vmThread.execute(
                    safepoint -> {
                      leaked.set(safepoint);
                      throw failure;
                    }))
        .isSameAs(failure);

    assertThatThrownBy(() -> leaked.get().profile()).isInstanceOf(AssertionError.class);
    assertThat(vmThread.<Boolean>execute(safepoint -> safepoint.profile().isEmpty())).isTrue();
  }

  @Test
  void anOperationCanRunAnother() {
    String thread =
        vmThread.execute(outer -> vmThread.execute(inner -> Thread.currentThread().getName()));

    assertThat(thread).isEqualTo("Linger VM Thread");
  }

  @Test
  void anInterruptedCallerGetsItsAnswerAndKeepsItsInterrupt() {
    Thread.currentThread().interrupt();

    int answer = vmThread.execute(safepoint -> 42);

    assertThat(Thread.interrupted()).isTrue();
    assertThat(answer).isEqualTo(42);
  }
}
