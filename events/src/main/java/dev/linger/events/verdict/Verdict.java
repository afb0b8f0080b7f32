package dev.linger.events.verdict;

/** The answer to "does it leak?". */
public enum Verdict {
  LEAK,
  HEALTHY,
  INCONCLUSIVE
}
