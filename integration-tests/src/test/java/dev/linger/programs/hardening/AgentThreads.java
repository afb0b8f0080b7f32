package dev.linger.programs.hardening;

import dev.linger.LeakProfiler;
import java.util.List;

/** Prints the agent's threads. */
public final class AgentThreads {
  private AgentThreads() {}

  public static void main(String[] arguments) {
    LeakProfiler.start();
    System.out.println("threads=" + agentThreads());
    Witness.testify();
  }

  static List<String> agentThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("Linger"))
        .sorted()
        .toList();
  }
}
