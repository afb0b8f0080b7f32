package dev.linger.agent.source;

import java.util.List;

/** A stack in whichever form is cheapest to take. Most are never turned into names. */
public interface CapturedStack {
  /**
   * Frames as {@code class.method:line} or {@code class.method}, the innermost first. They are
   * interned, since thousands of samples share them.
   */
  List<String> frames();
}
