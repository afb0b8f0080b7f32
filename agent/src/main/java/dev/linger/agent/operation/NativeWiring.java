package dev.linger.agent.operation;

import dev.linger.agent.host.RoomGauge;
import dev.linger.agent.host.Worker;
import dev.linger.agent.offheap.NativeTracker;
import java.util.function.Supplier;

/** Connects the native tracker to the engine's threads and hooks. */
final class NativeWiring implements NativeTracker.Surroundings {
  private final EngineContext host;
  private final Worker worker;
  private final Operation<Boolean> sync;

  NativeWiring(EngineContext host) {
    this.host = host;
    this.worker = host.nativeWorker().get();
    this.sync =
        safepoint -> {
          safepoint
              .profile()
              .flatMap(Profile::tracker)
              .ifPresent(tracker -> tracker.sync(host.gauges().get().loadedClasses()));
          return true;
        };
  }

  @Override
  public void post(Runnable task) {
    worker.post(task);
  }

  @Override
  public <T> T call(Supplier<T> task) {
    return worker.call(task);
  }

  @Override
  public void requestSync() {
    host.vmThread().post(sync);
  }

  @Override
  public long defaultStackSize() {
    return host.gauges().get().defaultStackSize();
  }

  @Override
  public RoomGauge room() {
    return host.room();
  }

  @Override
  public void warn(String message) {
    host.log().warn(message);
  }

  @Override
  public void shutDown(String reason, boolean asked) {
    host.hooks().connectNative(null);
    if (!asked) {
      worker.post(() -> host.log().warn("native tracking is off: " + reason));
    }
  }
}
