package dev.linger.agent.instrument;

import org.jspecify.annotations.Nullable;

/** Hooks that any class may need. A source of samples that works through bytecode supplies them. */
public interface ClassHooks {
  /**
   * Runs as a class loads, so it may load none itself.
   *
   * @param redefined the class, if it is loaded already
   * @return the new class file, or null if it needs no hooks
   */
  byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, @Nullable Class<?> redefined, byte[] classFile);
}
