package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WorkerTest {
  private static final long HEAP = 256 << 20;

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

  @Test
  void afterAnAllocationHasFailedTheNextTaskWaitsForRoom() {
    AtomicInteger readings = new AtomicInteger();
    RoomGauge room = new RoomGauge(HEAP, () -> readings.incrementAndGet() < 20 ? 0 : HEAP, () -> 0);
    Worker worker = new Worker("test", room, failure -> {});

    worker.post(
        () -> {
          throw new OutOfMemoryError();
        });

    assertThat(worker.call(readings::get)).isEqualTo(20);
  }
}
