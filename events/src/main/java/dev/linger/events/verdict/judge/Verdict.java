package dev.linger.events.verdict.judge;

/** The answer to "does it leak?". */
public enum Verdict {
  LEAK,
  HEALTHY,
  INCONCLUSIVE
}
