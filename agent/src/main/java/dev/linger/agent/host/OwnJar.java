package dev.linger.agent.host;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files in the agent's jar. The engine's loader gives no URLs for them, only its reader does.
 */
public final class OwnJar {
  private OwnJar() {}

  /** A file's bytes, or null if there is no such file. */
  public static @Nullable InputStream open(String name) throws IOException {
    Module self = OwnJar.class.getModule();
    return self.isNamed()
        ? self.getLayer()
            .configuration()
            .findModule(self.getName())
            .orElseThrow()
            .reference()
            .open()
            .open(name)
            .orElse(null)
        : self.getResourceAsStream(name);
  }
}
