package dev.linger.hook;

/** The engine, as the allocation hook sees it. */
public interface HookAllocationSink {
  /**
   * Handles the allocation on which a countdown ran out.
   *
   * @param nominal the bytes that the countdown charged for it
   * @param stripe where the thread's countdown is
   * @return the next countdown
   */
  long expired(Object object, long nominal, int point, int stripe);
}
