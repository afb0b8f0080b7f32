package dev.linger.hook;

/** The engine, as the allocation hook sees it. */
public interface HookSink {
  /**
   * Handles the allocation on which a countdown ran out.
   *
   * @param nominal the bytes that the countdown charged for it
   * @param stripe where the thread's countdown is
   * @return the next countdown
   */
  long expired(Object object, long nominal, int point, int stripe);

  /** The JVM is about to run its shutdown hooks. */
  void exiting();

  /** A hook threw something that it should not have. */
  void failed(Throwable failure);
}
