package dev.linger.agent.host;

import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A daemon thread that runs tasks one at a time, and a housekeeping task between them. It allocates
 * nothing while it waits, so an idle worker causes no collections in a full heap.
 */
public final class Worker {
  /** After an allocation has failed, the next task waits so long for room before it tries too. */
  private static final long ROOM_PATIENCE_NANOS = 3_000_000_000L;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Thread thread;
  private final RoomGauge room;
  private final Consumer<Throwable> onFailure;
  private volatile @Nullable Chore chore;
  private long choreDoneAt = System.nanoTime();

  private record Chore(LongSupplier gapMillis, Runnable work) {}

  public Worker(String name, RoomGauge room, Consumer<Throwable> onFailure) {
    this.room = room;
    this.onFailure = onFailure;
    this.thread = new ProfilerThread(name, this::loop);
    thread.start();
  }

  public boolean isCurrent() {
    return Thread.currentThread() == thread;
  }

  /** Runs {@code work} from now on whenever the heap has room, with such gaps between runs. */
  public void repeat(LongSupplier gapMillis, Runnable work) {
    chore = new Chore(gapMillis, work);
    post(() -> {});
  }

  public void stopRepeating() {
    chore = null;
  }

  /** Runs a task later. What it throws goes to the failure handler. */
  public void post(Runnable task) {
    tasks.add(task);
    LockSupport.unpark(thread);
  }

  /** Runs a task and waits for it. What it throws goes to the caller, whose interrupt is kept. */
  public <T> T call(Supplier<T> task) {
    return call(task, Duration.ofNanos(Long.MAX_VALUE / 2)).orElseThrow();
  }

  /** Like {@link #call(Supplier)}, but empty if the task takes too long. It then still runs. */
  public <T> Optional<T> call(Supplier<T> task, Duration patience) {
    if (isCurrent()) {
      return Optional.of(task.get());
    }
    Call<T> call = new Call<>(task);
    post(call);
    return call.await(patience);
  }

  /** The handlers here call nothing: in a full heap, even linking a call would end the thread. */
  private void loop() {
    boolean starved = false;
    Throwable failure = null;
    while (true) {
      try {
        if (starved) {
          room.ranOut();
          RoomGauge.pause();
          var unused = room.awaitRoom(ROOM_PATIENCE_NANOS);
          starved = false;
        }
        if (failure != null) {
          Throwable cause = failure;
          failure = null;
          starved = isOutOfMemory(cause);
          if (!starved) {
            onFailure.accept(cause);
          }
        } else {
          runNext();
        }
      } catch (OutOfMemoryError e) {
        // The heap is the application's to fill. There may be room again next time.
        starved = true;
      } catch (RuntimeException | Error e) {
        failure = e;
      }
    }
  }

  /** The JDK wraps the error when memory runs out while it links a lambda or a method handle. */
  public static boolean isOutOfMemory(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof OutOfMemoryError || isOutOfMemory(failure.getCause()));
  }

  private void runNext() {
    // Some applications interrupt every thread. This one lives as long as the JVM.
    var unused = Thread.interrupted();

    Chore due = chore;
    long wait =
        due == null
            ? Long.MAX_VALUE
            : choreDoneAt + due.gapMillis().getAsLong() * 1_000_000 - System.nanoTime();
    if (due != null && wait <= 0) {
      try {
        if (room.hasRoom()) {
          due.work().run();
        }
      } finally {
        choreDoneAt = System.nanoTime();
      }
    } else {
      Runnable task = tasks.poll();
      if (task == null) {
        LockSupport.parkNanos(wait);
      } else {
        task.run();
      }
    }
  }
}
