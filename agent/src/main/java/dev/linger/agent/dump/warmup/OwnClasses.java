package dev.linger.agent.dump.warmup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.linger.agent.host.Resources;

/** Does for Linger's own classes what {@link JdkClasses} does for the JDK's. */
public final class OwnClasses {
  /** The build lists here each class that has an initialiser and that a dump may need. */
  public static final String NAMES = "dev/linger/initialisers.txt";

  private OwnClasses() {}

  public static void initialise() {
    for (String name : new String(Resources.read(NAMES), ISO_8859_1).split("\n", -1)) {
      try {
        Class.forName(name);
      } catch (ClassNotFoundException e) {
        // A jar that was rebuilt to attach to its own JVM lacks what nothing refers to.
      }
    }
  }
}
