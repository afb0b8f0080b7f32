package dev.linger.bench.overhead;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** An agent that does nothing. What it costs, any agent does. */
public final class EmptyAgent {
  private EmptyAgent() {}

  public static void premain(String options) {}

  static void writeJar(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", EmptyAgent.class.getName());
    String name = EmptyAgent.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream in = Objects.requireNonNull(EmptyAgent.class.getResourceAsStream("/" + name))) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
  }
}
