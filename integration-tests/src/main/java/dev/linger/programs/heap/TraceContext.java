package dev.linger.programs.heap;

import dev.linger.programs.Workload;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Thread local: tasks push a span, and the pool's threads outlive them without popping it. */
public final class TraceContext {
  private static final ThreadLocal<Deque<Span>> SPANS = ThreadLocal.withInitial(ArrayDeque::new);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Span(byte[] baggage) {}

  private TraceContext() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    ExecutorService pool = Executors.newFixedThreadPool(4, Workload::daemon);
    workload.run(
        step -> {
          for (int i = 0; i < 8; i++) {
            pool.execute(() -> handle(workload.leaks()));
          }
        });
  }

  private static void handle(boolean leaks) {
    SPANS.get().push(new Span(new byte[5_000]));
    if (!leaks) {
      SPANS.remove();
    }
  }
}
