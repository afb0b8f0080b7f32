package dev.linger.programs.hostile;

import java.util.ArrayList;
import java.util.List;

/** A watchdog names virtual threads while they yield. Both take the same lock, and allocate. */
public final class WatchedVirtualThreads {
  static volatile String name = "";

  private WatchedVirtualThreads() {}

  @SuppressWarnings("ThreadPriorityCheck")
  public static void main(String[] arguments) throws Throwable {
    Measured.onceQuiet(
        () -> {
          List<Thread> workers = new ArrayList<>();
          for (int i = 0; i < 4; i++) {
            workers.add(
                Measured.onVirtualThread(
                    () -> {
                      for (int step = 0; step < 400_000; step++) {
                        Thread.yield();
                      }
                    }));
          }
          for (int i = 0; i < 2_000_000; i++) {
            name = workers.get(i % workers.size()).toString();
          }
          for (Thread worker : workers) {
            worker.join();
          }
        });
  }
}
