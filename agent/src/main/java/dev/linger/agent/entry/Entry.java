package dev.linger.agent.entry;

import dev.linger.Options;
import java.lang.instrument.Instrumentation;
import java.util.function.BiFunction;

/** The engine's first code. */
public final class Entry {
  private Entry() {}

  /** Takes the instrumentation, the options, and whether the agent was attached. */
  public static BiFunction<String, Object[], Object> create(Object[] arguments) {
    return Commands.connect(
        (Instrumentation) arguments[0],
        Options.parse((String) arguments[1]),
        (Boolean) arguments[2]);
  }
}
