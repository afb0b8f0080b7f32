package dev.linger.agent.jmx;

import java.util.List;

/** The profiler's controls for JMC and JConsole, as {@code dev.linger:type=LeakProfiler}. */
public interface LeakProfilerMXBean {
  boolean isRunning();

  boolean isSuspended();

  String getStatus();

  /** The latest verdict: {@code leak}, {@code healthy} or {@code inconclusive}. */
  String getVerdict();

  /** When it was given, in milliseconds since the epoch, or {@code -1} if there is none yet. */
  long getJudgedAt();

  /** Its leaks, the largest first. */
  List<LeakData> getLeaks();

  /** How long the search behind it took. */
  long getSearchMillis();

  /** The CPU time of Linger's own threads so far. */
  long getCpuMillis();

  boolean start();

  boolean stop();

  void suspend();

  void resume();

  /** Writes a recording, to the configured file if the path is empty, and says where it went. */
  String dump(String file);

  /** Answers a query of the {@code native} command, such as {@code summary}, in KB, MB or GB. */
  String nativeMemory(String query, String scale);
}
