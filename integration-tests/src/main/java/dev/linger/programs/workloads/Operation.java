package dev.linger.programs.workloads;

/** One thread's unit of work. It takes at least some microseconds, so that timing it is free. */
@FunctionalInterface
public interface Operation {
  /** Returns a figure that depends on all of the work, so that the JIT cannot drop any. */
  long run() throws Exception;
}
