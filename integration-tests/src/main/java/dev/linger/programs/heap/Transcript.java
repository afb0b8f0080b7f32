package dev.linger.programs.heap;

import dev.linger.programs.Workload;

/** One growing object: a {@code StringBuilder}, whose array is replaced each time it is full. */
public final class Transcript {
  private static final StringBuilder LOG = new StringBuilder();
  private static final String LINE = "-".repeat(99) + "\n";

  private Transcript() {}

  public static void main(String[] args) throws Exception {
    Workload workload = new Workload(args);
    workload.run(
        step -> {
          for (int i = 0; i < 400; i++) {
            note(LINE);
          }
          if (!workload.leaks()) {
            LOG.setLength(0);
          }
        });
  }

  private static void note(String line) {
    LOG.append(line);
  }
}
