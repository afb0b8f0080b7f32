package dev.linger.agent.source;

/** A sample in the queue, as its source may see it. */
public interface Survivor {
  /** See {@link Allocation#origin}. */
  int origin();

  long bornAt();

  double weight();

  /** Whether a search or a whole-heap collection has shown it alive. */
  boolean isProven();

  /** Whether the last complete search did not reach it. */
  boolean isMissed();
}
