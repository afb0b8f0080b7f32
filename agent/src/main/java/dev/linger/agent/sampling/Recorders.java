package dev.linger.agent.sampling;

import dev.linger.hook.Hook;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pooled per-thread recorders, and the profiler's safepoint.
 *
 * <p>A thread is inside the profiler while it has entered a recorder. To reach a safepoint, the VM
 * thread takes every recorder away and waits for the threads inside to leave. A thread that comes
 * meanwhile is kept from those, and buffers into a spare one, so it neither waits nor loses
 * anything. There are at most two recorders for each thread that is active, and for each stripe.
 */
public final class Recorders<R extends Recorder> {
  private static final int STRIPES = 128;

  private final Supplier<R> factory;
  private final AtomicReferenceArray<@Nullable R> active = new AtomicReferenceArray<>(STRIPES);
  private final AtomicReferenceArray<@Nullable R> spare = new AtomicReferenceArray<>(STRIPES);
  private final List<Taken<R>> waitedFor = new ArrayList<>();

  private record Taken<R>(R recorder, int stripe) {}

  public Recorders(Supplier<R> factory) {
    this.factory = factory;
  }

  /** A recorder for the current thread alone, or null if a thread is inside every one. */
  public @Nullable R enter() {
    int home = (int) Hook.idOf(Thread.currentThread());
    for (int i = 0; i < STRIPES; i++) {
      int stripe = (home + i) & (STRIPES - 1);
      R recorder = active.get(stripe);
      if (recorder == null) {
        R pooled = spare.getAndSet(stripe, null);
        R fresh = pooled == null ? factory.get() : pooled;
        fresh.state = Recorder.ENTERED;
        if (active.compareAndSet(stripe, null, fresh)) {
          return fresh;
        }
      } else if (Recorder.STATE.compareAndSet(recorder, Recorder.IDLE, Recorder.ENTERED)) {
        // Retiring is a swap and then a wait, so this one is waited for even if it was just taken.
        return recorder;
      }
    }
    return null;
  }

  /**
   * Takes all recorders from their threads, lets {@code drain} empty each, and pools them.
   *
   * @return false if a thread stayed inside past the timeout; the next call gets its recorder
   */
  public boolean retire(Duration timeout, Consumer<R> drain) {
    for (int stripe = 0; stripe < STRIPES; stripe++) {
      R recorder = active.get(stripe) == null ? null : active.getAndSet(stripe, null);
      if (recorder != null) {
        waitedFor.add(new Taken<>(recorder, stripe));
      } else if (spare.get(stripe) != null) {
        spare.set(stripe, null);
      }
    }
    long deadline = System.nanoTime() + timeout.toNanos();
    while (true) {
      for (int i = waitedFor.size() - 1; i >= 0; i--) {
        if (Recorder.STATE.compareAndSet(
            waitedFor.get(i).recorder(), Recorder.IDLE, Recorder.RETIRED)) {
          Taken<R> taken = waitedFor.remove(i);
          drain.accept(taken.recorder());
          spare.set(taken.stripe(), taken.recorder());
        }
      }
      if (waitedFor.isEmpty() || System.nanoTime() - deadline > 0) {
        return waitedFor.isEmpty();
      }
      LockSupport.parkNanos(100_000);
    }
  }
}
