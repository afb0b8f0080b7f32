package dev.linger.agent.chains;

import dev.linger.events.RootPath;

/** Takes roots, one at a time. */
interface RootSink {
  /** Returns whether it wants more. */
  boolean accept(RootPath.Kind kind, String description, Object value);
}
