package dev.linger.programs.offheap;

import dev.linger.programs.Workload;

/**
 * Fragments the C heap. Each buffer is shrunk to the few bytes that are kept, and the hole that
 * this leaves is too small for the next one. The process grows by 60 MB, nearly all of it free.
 */
public final class ShrunkBuffers {
  private ShrunkBuffers() {}

  public static void main(String[] args) throws Exception {
    long[] previous = {Workshop.Way.MALLOC.allocate(90_000)};
    new Workload(args)
        .run(
            step -> {
              long next = Workshop.Way.MALLOC.allocate(90_000 + 32L * step);
              Workshop.resize(previous[0], 64);
              previous[0] = next;
            });
  }
}
