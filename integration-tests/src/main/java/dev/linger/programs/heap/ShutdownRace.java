package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.concurrent.CompletableFuture;

/**
 * Callbacks on a future: each call races its reply against a shutdown that does not come. The
 * losing callback stays, and with it the race and the reply that won. Modelled on
 * https://github.com/scala/bug/issues/10513.
 */
public final class ShutdownRace {
  private static final CompletableFuture<Object> SHUTDOWN = new CompletableFuture<>();

  private ShutdownRace() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 60; i++) {
            call(100 + (131 * step + 17 * i) % 900, workload.leaks());
          }
        });
  }

  private static void call(int replyBytes, boolean leaks) {
    CompletableFuture<Object> reply = new CompletableFuture<>();
    // The JDK's own race takes its callback off the loser.
    CompletableFuture<Object> race =
        leaks ? firstOf(reply, SHUTDOWN) : CompletableFuture.anyOf(reply, SHUTDOWN);
    reply.complete(new byte[replyBytes]);
    race.join();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Neither side ever fails.
  private static CompletableFuture<Object> firstOf(
      CompletableFuture<Object> one, CompletableFuture<Object> other) {
    CompletableFuture<Object> first = new CompletableFuture<>();
    one.thenAccept(first::complete);
    other.thenAccept(first::complete);
    return first;
  }
}
