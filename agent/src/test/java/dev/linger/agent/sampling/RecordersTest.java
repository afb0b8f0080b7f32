package dev.linger.agent.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordersTest {
  private static final class Counter extends Recorder {
    long count;
  }

  private final AtomicInteger made = new AtomicInteger();
  private final Recorders<Counter> recorders =
      new Recorders<>(
          () -> {
            made.incrementAndGet();
            return new Counter();
          });
  private long drained;

  private boolean drain(Duration timeout) {
    return recorders.retire(
        timeout,
        counter -> {
          drained += counter.count;
          counter.count = 0;
        });
  }

  private void record() {
    Counter counter = recorders.enter();
    counter.count++;
    counter.state = Recorder.IDLE;
  }

  @Test
  void losesNothingWhileSafepointsRaceWithThreads() {
    List<Thread> threads =
        IntStream.range(0, 8)
            .mapToObj(i -> new Thread(() -> IntStream.range(0, 200_000).forEach(n -> record())))
            .toList();
    threads.forEach(Thread::start);

    while (threads.stream().anyMatch(Thread::isAlive)) {
      drain(Duration.ofMillis(1));
    }

    assertThat(drain(Duration.ofSeconds(10))).isTrue();
    assertThat(drained).isEqualTo(1_600_000);
  }

  @Test
  void aStalledThreadTimesOutTheSafepointAndIsDrainedLater() {
    Counter stalled = recorders.enter();
    stalled.count = 5;

    assertThat(drain(Duration.ofMillis(5))).isFalse();
    record();
    stalled.state = Recorder.IDLE;

    assertThat(drain(Duration.ZERO)).isTrue();
    assertThat(drained).isEqualTo(6);
  }

  @Test
  void aThreadGetsItsRecorderBackFromThePool() {
    for (int i = 0; i < 100; i++) {
      record();
      drain(Duration.ZERO);
    }

    assertThat(made.get()).isLessThanOrEqualTo(2);
  }
}
