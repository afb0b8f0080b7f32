package dev.linger.agent.host;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A task that one thread runs while the thread that made it waits. Unlike a future, it allocates
 * nothing to pass on a failure, which may be that the heap is full.
 */
final class Call<T> implements Runnable {
  private final Supplier<T> task;
  private final Thread caller = Thread.currentThread();
  private Optional<T> result = Optional.empty();
  private @Nullable Throwable failure;
  private volatile boolean done;

  Call(Supplier<T> task) {
    this.task = task;
  }

  /** A lack of heap is thrown on both threads, so that both wait for room. */
  @Override
  public void run() {
    try {
      result = Optional.of(task.get());
    } catch (Throwable e) {
      failure = e;
      if (e instanceof OutOfMemoryError error) {
        throw error;
      }
    } finally {
      done = true;
      LockSupport.unpark(caller);
    }
  }

  /** Gives the result, or throws what the task threw. Empty if it takes too long. */
  Optional<T> await(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    boolean interrupted = false;
    for (long left; !done && (left = deadline - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      caller.interrupt();
    }
    if (!done) {
      return Optional.empty();
    }
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw (RuntimeException) failure;
    }
    return result;
  }
}
