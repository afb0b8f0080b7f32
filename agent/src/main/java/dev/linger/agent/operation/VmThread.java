package dev.linger.agent.operation;

import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.host.Worker;
import dev.linger.agent.sampling.Distributions;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Runs operations one at a time, each at a safepoint, while the caller waits. */
public final class VmThread {

  private final Worker worker;
  private final Safepoint safepoint = new Safepoint();

  public VmThread(RoomGauge room, Consumer<Throwable> onFailure) {
    worker = new Worker("Linger VM Thread", room, onFailure);
  }

  /** Gives the operation's result, or throws what it threw. */
  public <T> T execute(Operation<T> operation) {
    return worker.call(() -> timed(operation));
  }

  /** Runs an operation without waiting for it. */
  public void post(Operation<?> operation) {
    worker.post(() -> safepoint.during(operation));
  }

  /** Runs an operation again and again, until {@link #stopTicking}. */
  public void tick(LongSupplier gapMillis, Operation<?> operation) {
    worker.repeat(gapMillis, () -> safepoint.during(operation));
  }

  public void stopTicking() {
    worker.stopRepeating();
  }

  private <T> T timed(Operation<T> operation) {
    long start = System.nanoTime();
    return safepoint.during(
        open -> {
          // The start is left out, so that main need not wait for the histograms' classes.
          Optional<Profile> running = open.profile();
          T result = operation.run(open);
          running.ifPresent(
              profile ->
                  profile
                      .distributions()
                      .record(Distributions.Measure.OPERATION, (System.nanoTime() - start) / 1000));
          return result;
        });
  }
}
