package dev.linger.agent.dump.warmup;

import dev.linger.agent.host.Resources;

/** Does for Linger's own classes what {@link JdkClasses} does for the JDK's. */
public final class OwnClasses {
  /** The build lists here each class that has an initialiser and that a dump may need. */
  public static final String NAMES = "dev/linger/initialisers.txt";

  /** The build makes this one, which interns every string constant of the agent. */
  public static final String INTERNED_STRINGS = "dev/linger/agent/dump/warmup/InternedStrings";

  private OwnClasses() {}

  public static void initialise() {
    for (String name : Resources.lines(NAMES)) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException e) {
        // A jar that was rebuilt to attach to its own JVM lacks what nothing refers to.
      }
    }
  }
}
