package dev.linger.agent.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.linger.Options;
import dev.linger.agent.host.Clock;
import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.offheap.intake.NativeIntake;
import dev.linger.events.Category;
import dev.linger.events.NativeTotal;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The test plays the VM thread and the worker, so it decides when each of them runs. */
class NativeTrackerTest {
  private final Queue<Runnable> work = new ConcurrentLinkedQueue<>();
  private Executor vmThread = work::add;
  private LongSupplier stackSize = () -> 1 << 20;
  private NativeTracker tracker;
  private NativeIntake intake;

  private void start(String options) {
    start(options, 1 << 20);
  }

  private void start(String options, long memory) {
    tracker =
        new NativeTracker(
            Options.parse(options),
            new Clock(),
            memory,
            new NativeTracker.Surroundings() {
              @Override
              public void post(Runnable task) {
                work.add(task);
              }

              @Override
              public <T> T call(Supplier<T> task) {
                runWorker();
                return task.get();
              }

              @Override
              public void requestSync() {
                vmThread.execute(() -> tracker.sync(0));
              }

              @Override
              public RoomGauge room() {
                return new RoomGauge();
              }

              @Override
              public long defaultStackSize() {
                return stackSize.getAsLong();
              }

              @Override
              public void warn(String message) {}

              @Override
              public void shutDown(String reason, boolean asked) {}
            });
    intake = tracker.intake();
  }

  private void runWorker() {
    for (Runnable task; (task = work.poll()) != null; ) {
      task.run();
    }
  }

  private Optional<Long> bytes() {
    return tracker.read(
        state ->
            state.inventory().totals().stream()
                .filter(total -> total.category() == Category.UNSAFE)
                .mapToLong(NativeTotal::committed)
                .sum());
  }

  private static void onAnotherThread(Runnable task) {
    CompletableFuture.runAsync(task, runnable -> new Thread(runnable).start()).join();
  }

  @Test
  void anAbortedReallocationChangesNothing() {
    start("");
    intake.allocated(16, 100);

    intake.reallocated(intake.reallocating(16), 0, 999);

    assertThat(bytes()).contains(100L);
  }

  @Test
  void aPendingReallocationKeepsItsPlaceBeforeTheReuseOfItsAddress() {
    start("");
    intake.allocated(16, 100);
    Object reservation = intake.reallocating(16);
    onAnotherThread(() -> intake.allocated(16, 7));
    tracker.sync(0);
    runWorker();

    intake.reallocated(reservation, 32, 1_000);

    assertThat(bytes()).contains(1_007L);
  }

  @Test
  void blocksOlderThanTheTrackerAreFreedWithoutATrace() {
    start("");

    intake.freeing(48);

    assertThat(bytes()).contains(0L);
  }

  @Test
  void aNearlyFullRingSkipsSomeSyncPointsAndLosesNothing() {
    start("", 64 << 20);
    int blocks = NativeTracker.NEARLY_FULL + 3 * NativeTracker.MOST_SKIPS;

    fillRing(blocks);

    assertThat(bytes()).contains((long) blocks);
    assertThat(tracker.read(tracker::statistics).orElseThrow().skipped())
        .isGreaterThanOrEqualTo(2L * NativeTracker.MOST_SKIPS);
  }

  @Test
  void aFullRingShutsTheTrackerDownAndItGivesNoTotals() {
    start("", 64 << 20);

    fillRing(NativeTracker.RING * (NativeTracker.MOST_SKIPS + 1));

    assertThat(tracker.reason().orElseThrow()).contains("ring of 512");
    assertThat(bytes()).isEmpty();
  }

  private void fillRing(int syncs) {
    for (int i = 1; i <= syncs; i++) {
      intake.allocated(16L * i, 1);
      tracker.sync(0);
    }
  }

  @Test
  void aLaggingWorkerShutsTheTrackerDownByDefault() {
    start("");

    churn(1_000_000);

    assertThat(tracker.reason().orElseThrow()).contains("too far behind");
  }

  @Test
  void aBurstThatFitsTheBacklogDoesNotFillTheRing() {
    vmThread = Runnable::run;
    start("", 256 << 20);

    churn(500_000);

    assertThat(tracker.reason()).isEmpty();
    assertThat(bytes()).contains(8L);
  }

  @Test
  void theOtherAnswerToLagHoldsCallersUntilTheWorkerRuns() {
    start("native-lag=slow");
    Thread caller = new Thread(() -> churn(1_000_000));
    caller.start();
    int holds = 0;

    while (caller.isAlive()) {
      if (caller.getState() == Thread.State.TIMED_WAITING) {
        holds++;
        tracker.sync(0);
        runWorker();
      }
    }

    assertThat(holds).isPositive();
    assertThat(bytes()).contains(8L);
  }

  private void churn(int blocks) {
    for (int i = 0; i < blocks && tracker.reason().isEmpty(); i++) {
      intake.freeing(16);
      intake.allocated(16, 8);
    }
  }

  @Test
  void aMergeThatRunsOutOfHeapLeavesTheShutDownToTheNextSyncPoint() {
    stackSize =
        () -> {
          throw new InternalError(new OutOfMemoryError());
        };
    start("");

    intake.threadStarting(new Thread(() -> {}));
    tracker.sync(0);

    assertThatThrownBy(this::runWorker).hasRootCauseInstanceOf(OutOfMemoryError.class);
    assertThat(tracker.reason()).isEmpty();
    assertThat(bytes()).isEmpty();
    assertThat(tracker.reason()).contains("the heap is full");
  }

  @Test
  void tablesThatOutgrowTheirShareOfTheHeapShutItDown() {
    start("native=summary");

    for (int i = 1; i < 200_000 && tracker.reason().isEmpty(); i++) {
      intake.allocated(16L * i, 8);
      if (i % 10_000 == 0) {
        var unused = bytes();
      }
    }

    assertThat(tracker.reason().orElseThrow()).contains("share of the heap");
  }
}
