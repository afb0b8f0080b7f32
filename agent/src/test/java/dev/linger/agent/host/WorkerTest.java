package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerTest {
  @Test
  void runningOutOfMemoryIsNoFailureEvenWhenWrapped() {
    List<Throwable> failures = new ArrayList<>();
    Worker worker = new Worker("test", new RoomGauge(), failures::add);
    Error fault = new InternalError(new IllegalStateException());

    for (Error error :
        List.of(new OutOfMemoryError(), new InternalError(new OutOfMemoryError()), fault)) {
      worker.post(
          () -> {
            throw error;
          });
    }

    assertThat(worker.call(() -> List.copyOf(failures))).containsExactly(fault);
  }
}
