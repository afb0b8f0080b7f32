package dev.linger.hook;

/** The engine, as every hook sees it. */
public interface HookSink {
  /** The JVM is about to run its shutdown hooks. */
  void exiting();

  /** The current thread has run out of memory. */
  void outOfMemory(OutOfMemoryError error);

  /** A hook threw something that it should not have. */
  void failed(Throwable failure);
}
