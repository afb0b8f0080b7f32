package dev.linger.agent.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Reads the files that the build has put into the agent's jar. */
public final class Resources {
  private Resources() {}

  public static String[] lines(String name) {
    return new String(read(name), StandardCharsets.UTF_8).split("\n", -1);
  }

  public static byte[] read(String name) {
    try (InputStream in = Resources.class.getClassLoader().getResourceAsStream(name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
