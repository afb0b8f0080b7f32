package dev.linger.agent.entry;

import dev.linger.Options;
import java.lang.instrument.Instrumentation;
import java.util.function.BiFunction;

/** The engine's first code. */
public final class Entry {
  private Entry() {}

  public static BiFunction<String, Object[], Object> create(
      Object instrumentation, String options, boolean attached) {
    return Commands.connect((Instrumentation) instrumentation, Options.parse(options), attached);
  }
}
