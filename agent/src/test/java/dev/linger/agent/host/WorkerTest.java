package dev.linger.agent.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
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

  @Test
  void soItDoesAfterATaskThatACallerWaitedFor() {
    AtomicInteger readings = new AtomicInteger();
    RoomGauge room = new RoomGauge(HEAP, () -> readings.incrementAndGet() < 20 ? 0 : HEAP, () -> 0);
    Worker worker = new Worker("test", room, failure -> {});
    Error full = new OutOfMemoryError();

    assertThatThrownBy(
            () ->
                worker.call(
                    () -> {
                      throw full;
                    }))
        .isSameAs(full);
    assertThat(worker.call(readings::get)).isEqualTo(20);
  }

  @Test
  void aCallerKeepsItsInterruptAndGetsItsResult() {
    Worker worker = new Worker("test", new RoomGauge(), failure -> {});

    Thread.currentThread().interrupt();
    String result = worker.call(() -> "done");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(result).isEqualTo("done");
  }

  @Test
  void aTaskThatTakesTooLongStillRuns() {
    Worker worker = new Worker("test", new RoomGauge(), failure -> {});
    Semaphore leave = new Semaphore(0);
    AtomicInteger runs = new AtomicInteger();

    worker.post(leave::acquireUninterruptibly);
    assertThat(worker.call(runs::incrementAndGet, Duration.ofMillis(1))).isEmpty();
    leave.release();

    assertThat(worker.call(runs::get)).isEqualTo(1);
  }
}
