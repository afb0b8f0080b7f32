package dev.linger;

import dev.linger.agent.boot.Agent;
import dev.linger.agent.boot.SelfAttach;
import java.util.function.BiFunction;

/** Sends commands to the engine, if this JVM has one. */
final class EngineLink {
  private EngineLink() {}

  /** Loads the agent if need be, without starting it. */
  static boolean load(String options) {
    // The options serve the loading, but are not the agent's own, so no later start gets them.
    return Agent.engine() != null
        || (SelfAttach.load(options + ",start=false") && ask(false, "forgetOptions"));
  }

  /** The engine's answer, or {@code fallback} where there is no engine. */
  @SuppressWarnings("unchecked")
  static <T> T ask(T fallback, String command, Object... arguments) {
    BiFunction<String, Object[], Object> engine = Agent.engine();
    return engine == null ? fallback : (T) engine.apply(command, arguments);
  }
}
