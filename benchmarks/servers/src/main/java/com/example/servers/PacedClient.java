package com.example.servers;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;

/** Calls a client at fixed rates, on one thread. */
final class PacedClient {
  /** A server that hangs must not hold up the commands for the others. */
  private static final int PATIENCE_MINUTES = 2;

  private final Client client;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final List<Future<?>> schedules = new ArrayList<>();

  // Only that thread touches these.
  private final List<Long> misusedAt = new ArrayList<>();
  private int uses;
  private int misuses;
  private int failures;

  PacedClient(Client client) {
    this.client = client;
  }

  void use(int perMinute) {
    repeat(perMinute, this::useOnce);
  }

  void misuse(int perMinute) {
    repeat(perMinute, this::misuseOnce);
  }

  /** Ends the paced calls, and returns how many failed. */
  int stop() throws InterruptedException, ExecutionException, TimeoutException {
    schedules.forEach(schedule -> schedule.cancel(false));
    return await(() -> failures);
  }

  /** Misuses the server as fast as it answers. */
  void burst(int count) throws InterruptedException, ExecutionException, TimeoutException {
    for (int i = 0; i < count; i++) {
      await(this::misuseOnce);
    }
  }

  /** When each misuse ended, in milliseconds since the epoch. */
  List<Long> misusedAt() throws InterruptedException, ExecutionException, TimeoutException {
    return await(() -> List.copyOf(misusedAt));
  }

  private <T> T await(Callable<T> call)
      throws InterruptedException, ExecutionException, TimeoutException {
    return thread.submit(call).get(PATIENCE_MINUTES, MINUTES);
  }

  private Void useOnce() throws Exception {
    client.use(uses++);
    return null;
  }

  private Void misuseOnce() throws Exception {
    client.misuse(misuses++);
    misusedAt.add(System.currentTimeMillis());
    return null;
  }

  private void repeat(int perMinute, Callable<Void> call) {
    Runnable counted =
        () -> {
          try {
            call.call();
          } catch (Exception | LinkageError e) {
            failures++;
            System.err.println(client.getClass().getName() + ": " + e);
          }
        };
    schedules.add(
        thread.scheduleAtFixedRate(counted, 0, MINUTES.toNanos(1) / perMinute, NANOSECONDS));
  }
}
