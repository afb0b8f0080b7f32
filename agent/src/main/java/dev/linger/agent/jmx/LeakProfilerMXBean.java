package dev.linger.agent.jmx;

/** The profiler's controls for JMC and JConsole, as {@code dev.linger:type=LeakProfiler}. */
public interface LeakProfilerMXBean {
  boolean isRunning();

  boolean isSuspended();

  String getStatus();

  boolean start();

  boolean stop();

  void suspend();

  void resume();

  /** Writes a recording, to the configured file if the path is empty, and says where it went. */
  String dump(String file);

  /** Answers a query of the {@code native} command, such as {@code summary}, in KB, MB or GB. */
  String nativeMemory(String query, String scale);
}
